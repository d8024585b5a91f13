package multiverse.wire;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.TreeSet;
import multiverse.protocol.Audience;

/** Makes and compares the sets of those who may see an entity. */
public final class Audiences {
  public static final Audience EVERYONE = Audience.getDefaultInstance();
  public static final Audience NOBODY = only(List.of());

  private Audiences() {}

  public static Audience only(Collection<Long> oids) {
    return Audience.newBuilder().setRestricted(true).addAllOids(new TreeSet<>(oids)).build();
  }

  /** An entity always sees itself. */
  public static boolean admits(Audience audience, long subjectOid, long viewerOid) {
    return !audience.getRestricted() || subjectOid == viewerOid || lists(audience, viewerOid);
  }

  public static Audience intersection(Audience a, Audience b) {
    if (!a.getRestricted() || !b.getRestricted()) {
      return a.getRestricted() ? a : b;
    }
    return a.equals(b) ? a : only(a.getOidsList().stream().filter(oid -> lists(b, oid)).toList());
  }

  public static boolean isWithin(Audience inner, Audience outer) {
    return !outer.getRestricted() || intersection(inner, outer).equals(inner);
  }

  private static boolean lists(Audience audience, long oid) {
    return Collections.binarySearch(audience.getOidsList(), oid) >= 0;
  }
}
