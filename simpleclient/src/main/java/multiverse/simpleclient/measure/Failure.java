package multiverse.simpleclient.measure;

import java.util.List;
import org.apache.commons.lang3.StringUtils;

/**
 * What went wrong, how often, and one example.
 *
 * @param place the script's file and line, or empty
 * @param bot the example's id, or 0
 * @param lastEvents what that bot did before
 */
public record Failure(String cause, String place, long count, int bot, List<String> lastEvents) {
  private static final int MAX_CAUSE_CHARS = 500;

  public Failure {
    cause = StringUtils.abbreviate(cause, MAX_CAUSE_CHARS);
  }

  /** Failures that differ only in their numbers are of one kind. */
  String kind() {
    return place + " " + withoutNumbers(cause);
  }

  public static String withoutNumbers(String cause) {
    return cause.isEmpty() ? cause : cause.replaceAll("-?\\d[\\d.]*", "#");
  }

  Failure plus(Failure other) {
    return new Failure(cause, place, count + other.count, bot, lastEvents);
  }

  public String describe() {
    return place.isEmpty() ? cause : place + ": " + cause;
  }
}
