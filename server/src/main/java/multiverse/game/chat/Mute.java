package multiverse.game.chat;

import java.util.ArrayList;
import java.util.List;

/** An operator's order that none of an account's characters may chat before that time. */
public record Mute(long untilMs, String reason) {
  public static final long FOREVER = Long.MAX_VALUE;
  public static final Mute NONE = new Mute(0, "");

  private static final long[] UNIT_S = {86_400, 3600, 60, 1};
  private static final String[] UNIT_NAMES = {"d", "h", "min", "s"};

  public boolean holdsAt(long nowMs) {
    return nowMs < untilMs;
  }

  /** Completes "is muted ...", as in "for 1 h 30 min: spam". */
  public String describeAt(long nowMs) {
    return (untilMs == FOREVER ? "until further notice" : "for " + spell(untilMs - nowMs))
        + (reason.isEmpty() ? "" : ": " + reason);
  }

  /** Rounded up, and to minutes from a minute on. */
  private static String spell(long durationMs) {
    long stepS = durationMs > 60_000 ? 60 : 1;
    long leftS = (durationMs + stepS * 1000 - 1) / (stepS * 1000) * stepS;
    List<String> parts = new ArrayList<>();
    for (int i = 0; i < UNIT_S.length; i++) {
      if (leftS >= UNIT_S[i]) {
        parts.add(leftS / UNIT_S[i] + " " + UNIT_NAMES[i]);
        leftS %= UNIT_S[i];
      }
    }
    return String.join(" ", parts);
  }
}
