package multiverse.simpleclient.cli;

import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads seconds, or a number with s, m, h or d, as milliseconds. */
public final class Durations implements ITypeConverter<Long> {
  private static final Pattern FORM = Pattern.compile("(\\d{1,9}(?:\\.\\d*)?|\\.\\d+)([smhd]?)");

  @Override
  public Long convert(String text) {
    Matcher parts = FORM.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (!parts.matches()) {
      throw new TypeConversionException(
          "\"" + text + "\" is not a time such as 90, 1.5m, 12h or 3d");
    }
    TimeUnit unit =
        switch (parts.group(2)) {
          case "m" -> TimeUnit.MINUTES;
          case "h" -> TimeUnit.HOURS;
          case "d" -> TimeUnit.DAYS;
          default -> TimeUnit.SECONDS;
        };
    return Math.round(Double.parseDouble(parts.group(1)) * (double) unit.toMillis(1));
  }
}
