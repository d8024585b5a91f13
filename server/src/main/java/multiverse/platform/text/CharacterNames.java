package multiverse.platform.text;

import com.google.common.base.CharMatcher;
import com.ibm.icu.lang.UCharacter;
import com.ibm.icu.text.Normalizer2;
import com.ibm.icu.text.SpoofChecker;
import com.ibm.icu.text.UnicodeSet;
import com.ibm.icu.text.UnicodeSetSpanner;
import java.text.Normalizer;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Keeps one name from passing for another, by Unicode's Technical Standard 39. Thread-safe. */
public final class CharacterNames {
  /** The four at the end count as symbols, but are drawn blank, like the empty Braille cell. */
  private static final UnicodeSet INVISIBLE =
      new UnicodeSet(
              "[[:C:][:Default_Ignorable_Code_Point:][:Zl:][:Zp:]\\u2800\\u303f\\ufffc\\U0001d159]")
          .freeze();

  /** Persian and the languages of South Asia are spelt with zero-width joiners and non-joiners. */
  private static final Pattern SPELLING_JOINER =
      Pattern.compile(
          "(?<=[\\p{IsArabic}\\p{IsBengali}\\p{IsDevanagari}\\p{IsKannada}\\p{IsMalayalam}\\p{IsSinhala}\\p{IsTelugu}])[\\u200c\\u200d](?=\\p{L})");

  private static final Pattern WORDS =
      Pattern.compile("[^\\p{Z}\\p{M}]\\P{Z}*( [^\\p{Z}\\p{M}]\\P{Z}*)*");

  /** Normalizing makes a plain space of these, though some are too thin to see. */
  private static final Pattern ODD_SPACE = Pattern.compile("[\\p{Zs}&&[^ \\u3000]]");

  private static final SpoofChecker CHECKER =
      new SpoofChecker.Builder()
          .setRestrictionLevel(SpoofChecker.RestrictionLevel.HIGHLY_RESTRICTIVE)
          .setChecks(
              SpoofChecker.RESTRICTION_LEVEL
                  | SpoofChecker.MIXED_NUMBERS
                  | SpoofChecker.INVISIBLE
                  | SpoofChecker.HIDDEN_OVERLAY)
          .build();

  private CharacterNames() {}

  /** Reads Unicode's tables, which takes too long to leave to an event loop. */
  public static void load() {
    skeleton("é");
    isChatPunctuation('[');
  }

  /** Why a new character cannot be called this, whatever other names there are, or null. */
  public static @Nullable String objection(String name) {
    String plain = plain(name);
    int invisibleAt = INVISIBLE.span(plain, UnicodeSet.SpanCondition.NOT_CONTAINED);
    if (invisibleAt < plain.length()) {
      return "a name has no invisible or unassigned characters, such as U+%04X"
          .formatted(plain.codePointAt(invisibleAt));
    }
    if (!WORDS.matcher(plain).matches() || ODD_SPACE.matcher(name).find()) {
      return "a name is visible words, with single spaces between them";
    }
    if (plain.codePoints().anyMatch(CharacterNames::isChatPunctuation)) {
      return "a name has no square brackets or colons";
    }
    return CHECKER.failsChecks(plain)
        ? "a name keeps to one script, such as Latin or Cyrillic, and one kind of digits, and hides no accents"
        : null;
  }

  /** The same for names that look alike. It is for comparing, and not for showing. */
  public static String skeleton(String name) {
    // Looks come first: normalizing makes an s of the long s, which looks like an f.
    String visible = new UnicodeSetSpanner(INVISIBLE).deleteFrom(plain(CHECKER.getSkeleton(name)));
    return CharMatcher.whitespace().trimAndCollapseFrom(CHECKER.getSkeleton(visible), ' ');
  }

  /** True for what passes for the marks that set a channel and a speaker apart from a line. */
  private static boolean isChatPunctuation(int codePoint) {
    // South Asian scripts spell with a combining mark that looks like a colon.
    return UCharacter.getExtendedName(codePoint).contains("SQUARE BRACKET")
        || (Character.getType(codePoint) != Character.COMBINING_SPACING_MARK
            && CHECKER.getSkeleton(Character.toString(codePoint)).contains(":"));
  }

  private static String plain(String name) {
    return SPELLING_JOINER.matcher(Normalizer2.getNFKCInstance().normalize(name)).replaceAll("");
  }

  /** A name without differences of case, so that no two look alike. */
  public static String nameKey(String name) {
    return Normalizer.normalize(name, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT);
  }
}
