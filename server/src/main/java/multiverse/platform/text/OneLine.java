package multiverse.platform.text;

import java.util.regex.Pattern;

/** Keeps a line of chat from forging a second line, or from steering a terminal. */
public final class OneLine {
  public static final String RULE = "line of chat has no line breaks or control characters";

  public static final int MAX_CHARACTERS = 1000;

  private static final Pattern BREAK = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}&&[^\\t]]");

  private OneLine() {}

  public static boolean is(String text) {
    return !BREAK.matcher(text).find();
  }

  public static boolean isTooLong(String text) {
    return text.codePointCount(0, text.length()) > MAX_CHARACTERS;
  }

  /** With a space for each line break or control character. */
  public static String of(String text) {
    return BREAK.matcher(text).replaceAll(" ");
  }
}
