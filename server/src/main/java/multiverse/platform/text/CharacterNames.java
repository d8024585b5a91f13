package multiverse.platform.text;

import com.google.common.base.CharMatcher;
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
  /** U+2800 is the empty Braille cell, which counts as a symbol. */
  private static final UnicodeSet INVISIBLE =
      new UnicodeSet("[[:C:][:Default_Ignorable_Code_Point:][:Zl:][:Zp:]\\u2800]").freeze();

  /** Persian and the languages of South Asia are spelt with zero-width joiners and non-joiners. */
  private static final Pattern SPELLING_JOINER =
      Pattern.compile(
          "(?<=[\\p{IsArabic}\\p{IsBengali}\\p{IsDevanagari}\\p{IsKannada}\\p{IsMalayalam}\\p{IsSinhala}\\p{IsTelugu}])[\\u200c\\u200d](?=\\p{L})");

  private static final Pattern WORDS =
      Pattern.compile("[^\\p{Z}\\p{M}]\\P{Z}*( [^\\p{Z}\\p{M}]\\P{Z}*)*");

  /** They set a channel and a speaker apart from what is said. */
  private static final CharMatcher CHAT_PUNCTUATION = CharMatcher.anyOf("[]:");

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
  }

  /** Why a new character cannot be called this, whatever other names there are, or null. */
  public static @Nullable String objection(String name) {
    String plain = plain(name);
    int invisibleAt = INVISIBLE.span(plain, UnicodeSet.SpanCondition.NOT_CONTAINED);
    if (invisibleAt < plain.length()) {
      return "a name has no invisible or unassigned characters, such as U+%04X"
          .formatted(plain.codePointAt(invisibleAt));
    }
    if (!WORDS.matcher(plain).matches()) {
      return "a name is visible words, with single spaces between them";
    }
    if (CHAT_PUNCTUATION.matchesAnyOf(plain)) {
      return "a name has no square brackets or colons";
    }
    return CHECKER.failsChecks(plain)
        ? "a name keeps to one script, such as Latin or Cyrillic, and one kind of digits, and hides no accents"
        : null;
  }

  /** The same for names that look alike. It is for comparing, and not for showing. */
  public static String skeleton(String name) {
    String visible = new UnicodeSetSpanner(INVISIBLE).deleteFrom(plain(name));
    return CharMatcher.whitespace().trimAndCollapseFrom(CHECKER.getSkeleton(visible), ' ');
  }

  private static String plain(String name) {
    return SPELLING_JOINER.matcher(Normalizer2.getNFKCInstance().normalize(name)).replaceAll("");
  }

  /** A name without differences of case, so that no two look alike. */
  public static String nameKey(String name) {
    return Normalizer.normalize(name, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT);
  }
}
