package multiverse.ops.console;

import com.google.common.primitives.Longs;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import multiverse.cluster.messages.AdminCommand;
import multiverse.cluster.messages.AdminReply;
import org.jspecify.annotations.Nullable;

/** One way to read whom an operator means, and why. A name may be digits, or hold " -- ". */
record PlayerTarget(String player, String reason) {
  /** No new name has a colon. */
  static final String OID_PREFIX = "oid:";

  private static final Pattern SEPARATOR = Pattern.compile("\\s--(?=\\s|$)");

  /** Twice a name's limit, which counts code points. */
  private static final int MAX_NAME_CHARS = 80;

  /** Every reading of PLAYER [-- REASON], with the shortest player first. */
  static List<PlayerTarget> readings(String text) {
    List<PlayerTarget> all = new ArrayList<>();
    for (Matcher separator = SEPARATOR.matcher(text); separator.find(); ) {
      all.add(
          new PlayerTarget(
              text.substring(0, separator.start()).strip(),
              text.substring(separator.end()).strip()));
    }
    all.add(new PlayerTarget(text, ""));
    PlayerTarget first = all.get(0);
    all.removeIf(
        other ->
            !other.equals(first) && (first.isOnlyOid() || other.player.length() > MAX_NAME_CHARS));
    return all;
  }

  /** True if it can fit no more than one player. */
  boolean isUnambiguous() {
    return isOnlyOid() || oid() == null;
  }

  void addTo(AdminCommand.Find.Builder find) {
    Long oid = oid();
    if (oid != null) {
      find.addOids(oid);
    }
    if (!isOnlyOid()) {
      find.addNames(player);
    }
  }

  boolean fits(AdminReply.Player who) {
    Long oid = oid();
    return (oid != null && oid == who.getOid())
        || (!isOnlyOid() && player.equalsIgnoreCase(who.getName()));
  }

  boolean isOnlyOid() {
    return hasPrefix() && oid() != null;
  }

  private boolean hasPrefix() {
    return player.regionMatches(true, 0, OID_PREFIX, 0, OID_PREFIX.length());
  }

  @Nullable Long oid() {
    return Longs.tryParse(hasPrefix() ? player.substring(OID_PREFIX.length()) : player);
  }
}
