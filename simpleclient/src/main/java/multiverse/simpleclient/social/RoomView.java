package multiverse.simpleclient.social;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import multiverse.protocol.RoomUpdate;
import org.jspecify.annotations.Nullable;

/** A room's list, built from its pages and updates. */
public final class RoomView {
  private final Map<Long, RoomUpdate.Entry> entries = new LinkedHashMap<>();
  private String name = "";

  /** Empty outside a room. */
  public String name() {
    return name;
  }

  /** By OID. */
  public Map<Long, RoomUpdate.Entry> entries() {
    return Collections.unmodifiableMap(entries);
  }

  public RoomUpdate.@Nullable Entry entry(long oid) {
    return entries.get(oid);
  }

  /** Throws IllegalStateException for an update that does not fit the list. */
  public void apply(RoomUpdate update) {
    if (!update.getRoom().isEmpty()) {
      clear();
      name = update.getRoom();
    }
    require(!name.isEmpty(), "an update outside any room");
    for (long oid : update.getRemovedList()) {
      require(entries.remove(oid) != null, "the removal of a player who was not listed");
    }
    for (RoomUpdate.Entry entry : update.getEntriesList()) {
      RoomUpdate.Entry known = entries.get(entry.getOid());
      require((known == null) != entry.getName().isEmpty(), "a name twice, or never");
      entries.put(
          entry.getOid(),
          known == null
              ? entry
              : known.toBuilder().setAvailability(entry.getAvailability()).build());
    }
  }

  public void clear() {
    name = "";
    entries.clear();
  }

  private static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new IllegalStateException("the lobby sent " + otherwise);
    }
  }
}
