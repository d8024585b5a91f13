package multiverse.simpleclient.measure;

import java.util.List;
import org.apache.commons.lang3.StringUtils;

/**
 * What went wrong, how often, and its first occurrence.
 *
 * @param place the script's file and line, or empty
 * @param bots those that took part in it, the likeliest cause first
 * @param timeMs when it began, by the wall clock, to set beside the servers' logs
 */
public record Failure(String cause, String place, long count, List<BotRecord> bots, long timeMs) {
  private static final int MAX_CAUSE_CHARS = 500;

  public Failure {
    cause = StringUtils.abbreviate(cause, MAX_CAUSE_CHARS);
  }

  /** One that happens now, to a bot that is known by its id alone, or to none if that is 0. */
  public Failure(String cause, String place, long count, int bot, List<String> lastEvents) {
    this(
        cause,
        place,
        count,
        bot == 0 ? List.of() : List.of(new BotRecord(bot, "", 0, lastEvents)),
        System.currentTimeMillis());
  }

  /** The same, on a clock that is this far ahead. */
  public Failure shiftedBy(long ms) {
    return new Failure(cause, place, count, bots, timeMs + ms);
  }

  /** Failures that differ only in their numbers are of one kind. */
  String kind() {
    return place + " " + withoutNumbers(cause);
  }

  public static String withoutNumbers(String cause) {
    return cause.isEmpty() ? cause : cause.replaceAll("-?\\d[\\d.]*", "#");
  }

  Failure plus(Failure other) {
    Failure first = other.timeMs < timeMs ? other : this;
    return new Failure(first.cause, place, count + other.count, first.bots, first.timeMs);
  }

  public String describe() {
    return place.isEmpty() ? cause : place + ": " + cause;
  }
}
