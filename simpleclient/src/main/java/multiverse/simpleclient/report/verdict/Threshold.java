package multiverse.simpleclient.report.verdict;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import multiverse.simpleclient.runner.Outcome;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** A bound on one figure, such as {@code delay_p99_ms<250} or {@code login.errors==0}. */
public record Threshold(String key, String operator, double bound) implements Criterion {
  private static final Pattern FORM =
      Pattern.compile(
          "\\s*(.+?)\\s*(<=|>=|==|!=|<|>|=)\\s*(-?\\d+\\.?\\d*|-?\\.\\d+|true|false)\\s*");

  /** Throws IllegalArgumentException, also for a key that no run can have. */
  public static Threshold parse(String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is not a threshold; write it in quotes, as in 'delay_p99_ms<250'");
    }
    String key = parts.group(1);
    Set<String> keys = new Summary(Outcome.empty(), false).json().keySet();
    boolean ofAction =
        key.contains(".")
            && Summary.actionKeys().contains(StringUtils.substringAfterLast(key, '.'));
    if (!keys.contains(key) && !ofAction && !key.startsWith("server_")) {
      throw new IllegalArgumentException(
          "the summary has no key %s; the nearest is %s, and an action's keys are ACTION.%s"
              .formatted(
                  key,
                  Collections.min(
                      keys,
                      Comparator.comparing(
                          other -> LevenshteinDistance.getDefaultInstance().apply(key, other))),
                  String.join(", .", Summary.actionKeys())));
    }
    double bound =
        switch (parts.group(3)) {
          case "true" -> 1;
          case "false" -> 0;
          default -> Double.parseDouble(parts.group(3));
        };
    return new Threshold(key, parts.group(2), bound);
  }

  /** True if one of the criteria bounds that key, and so takes the place of a built-in check. */
  static boolean isGiven(String key, List<Criterion> criteria) {
    return criteria.stream()
        .anyMatch(each -> each instanceof Threshold bound && bound.key.equals(key));
  }

  /** A figure that was not measured fails. */
  @Override
  public List<Check> judge(Outcome outcome, Summary summary) {
    String name = key + operator + Summary.format(bound);
    double value = summary.figure(key);
    if (Double.isNaN(value)) {
      return List.of(
          new Check(name, false, key + " was not measured, so " + name + " cannot be met"));
    }
    boolean met =
        switch (operator) {
          case "<" -> value < bound;
          case "<=" -> value <= bound;
          case ">" -> value > bound;
          case ">=" -> value >= bound;
          case "!=" -> value != bound;
          default -> value == bound;
        };
    String finding = key + " is " + Summary.format(value) + (met ? "" : ", which breaks " + name);
    boolean tooSlow = key.endsWith("_ms") && operator.startsWith("<");
    return List.of(
        new Check(name, met, finding, tooSlow ? value - bound : Double.POSITIVE_INFINITY));
  }
}
