package multiverse.ops.console;

import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Optional;

/** Reads a duration as an operator types it. */
final class Durations {
  static final String FORM = "such as 30s, 10m, 1h30m or 7d, or forever";

  /** Stands for no end, and for anything longer. */
  static final Duration FOREVER = Duration.ofDays(36_500);

  private Durations() {}

  /** Empty unless it is above zero. */
  static Optional<Duration> parse(String text) {
    String lower = text.strip().toLowerCase(Locale.ROOT).replace("min", "m");
    if (lower.equals("forever")) {
      return Optional.of(FOREVER);
    }
    if (!lower.matches("(\\d+[dhms])+")) {
      return Optional.empty();
    }
    try {
      // As ISO 8601 has it, with a T before the hours.
      Duration duration = Duration.parse("P" + lower.replaceFirst("\\d+[hms]", "T$0"));
      return Optional.of(duration.compareTo(FOREVER) > 0 ? FOREVER : duration)
          .filter(found -> !found.isZero());
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
  }
}
