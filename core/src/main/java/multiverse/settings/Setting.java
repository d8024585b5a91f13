package multiverse.settings;

import java.lang.reflect.Field;
import java.math.BigDecimal;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One key that a user may set.
 *
 * @param allowed completes "it must be ..."
 * @param parser throws IllegalArgumentException for a value that is not allowed
 */
public record Setting<T>(
    String key, String defaultText, String allowed, Function<String, T> parser) {

  private static final String PATH = "the path of a file or folder";

  public static Setting<String> text(String key, String defaultText) {
    return new Setting<>(key, defaultText, "text", text -> text);
  }

  /** It is empty by default. A key or certificate that is given in place of its path is refused. */
  public static Setting<String> path(String key) {
    return matching(key, PATH, "(?!.*-----BEGIN).*");
  }

  /** Text that is empty by default, and must match the pattern. */
  public static Setting<String> matching(String key, String allowed, String pattern) {
    return new Setting<>(
        key,
        "",
        allowed,
        text -> {
          require(text.isEmpty() || text.matches(pattern));
          return text;
        });
  }

  public static Setting<Boolean> flag(String key, boolean byDefault) {
    return new Setting<>(
        key,
        String.valueOf(byDefault),
        "true or false",
        text -> {
          require(text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"));
          return Boolean.parseBoolean(text);
        });
  }

  public static Setting<Integer> integer(String key, int byDefault, int min, int max) {
    return new Setting<>(
        key,
        String.valueOf(byDefault),
        "a whole number from " + min + " to " + max,
        text -> {
          int value = Integer.parseInt(text);
          require(value >= min && value <= max);
          return value;
        });
  }

  public static Setting<Double> number(String key, double byDefault, double min, double max) {
    return new Setting<>(
        key,
        plain(byDefault),
        "a number from " + plain(min) + " to " + plain(max),
        text -> {
          double value = new BigDecimal(text).doubleValue();
          require(value >= min && value <= max);
          return value;
        });
  }

  /** A time that users write in seconds and code reads in milliseconds. */
  public static Setting<Long> secondsAsMs(String key, double byDefault, double min, double max) {
    Setting<Double> seconds = number(key, byDefault, min, max);
    return new Setting<>(
        key,
        seconds.defaultText,
        seconds.allowed + " (seconds)",
        seconds.parser.andThen(value -> Math.round(value * 1000)));
  }

  /** The settings that are public constants of a class. */
  public static Stream<Setting<?>> declaredIn(Class<?> holder) {
    return Stream.of(holder.getFields())
        .filter(field -> field.getType() == Setting.class)
        .map(Setting::valueOf);
  }

  boolean isPath() {
    return allowed.equals(PATH);
  }

  /** True if no message may show its value. */
  boolean isSecret() {
    return key.matches(".*(password|secret|_key)");
  }

  private static Setting<?> valueOf(Field constant) {
    try {
      return (Setting<?>) constant.get(null);
    } catch (IllegalAccessException e) {
      throw new IllegalArgumentException(constant + " is not in a public class", e);
    }
  }

  private static String plain(double value) {
    return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
  }

  private static void require(boolean allowed) {
    if (!allowed) {
      throw new IllegalArgumentException();
    }
  }
}
