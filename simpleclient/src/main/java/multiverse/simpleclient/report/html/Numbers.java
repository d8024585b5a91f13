package multiverse.simpleclient.report.html;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;
import org.apache.commons.lang3.time.DurationFormatUtils;

/** Numbers as the report shows them, whatever the locale. */
final class Numbers {
  private static final MathContext THREE_DIGITS = new MathContext(3);

  private Numbers() {}

  /** Three significant digits or all the whole ones, and a dash for what has no value. */
  static String show(double value) {
    if (!Double.isFinite(value)) {
      return "–";
    }
    return Math.abs(value) >= 100
        ? String.format(Locale.ROOT, "%,.0f", value)
        : BigDecimal.valueOf(value).round(THREE_DIGITS).stripTrailingZeros().toPlainString();
  }

  /** Such as "45s", "1m 30s" and "2d". */
  static String duration(double seconds) {
    String shown =
        DurationFormatUtils.formatDuration(Math.round(seconds) * 1000, "d'd 'H'h 'm'm 's's'");
    String shortened = shown.replaceAll("\\b0\\w ?", "").strip();
    return shortened.isEmpty() ? "0s" : shortened;
  }
}
