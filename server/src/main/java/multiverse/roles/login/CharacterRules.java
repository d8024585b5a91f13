package multiverse.roles.login;

import multiverse.platform.text.CharacterNames;
import multiverse.protocol.CreateCharacter;
import org.jspecify.annotations.Nullable;

/** What a new character may be. */
final class CharacterRules {
  static final int MAX_PER_ACCOUNT = 16;

  private static final int MAX_NAME_CHARACTERS = 40;
  private static final int MAX_PROPERTIES = 64;
  private static final int MAX_PROPERTY_CHARACTERS = 200;

  private CharacterRules() {}

  /** Why the request is refused, or null. */
  static @Nullable String objection(CreateCharacter request) {
    String name = request.getName().strip();
    if (name.isEmpty() || !isPlain(name, MAX_NAME_CHARACTERS)) {
      return "a name is 1 to " + MAX_NAME_CHARACTERS + " characters, without control characters";
    }
    String misleading = CharacterNames.objection(name);
    if (misleading != null) {
      return misleading;
    }
    boolean propertiesFit =
        request.getPropertiesCount() <= MAX_PROPERTIES
            && request.getPropertiesMap().entrySet().stream()
                .allMatch(
                    entry ->
                        isPlain(entry.getKey(), MAX_PROPERTY_CHARACTERS)
                            && isPlain(entry.getValue(), MAX_PROPERTY_CHARACTERS));
    return propertiesFit
        ? null
        : "a character has at most %d properties, of at most %d characters and without control characters"
            .formatted(MAX_PROPERTIES, MAX_PROPERTY_CHARACTERS);
  }

  private static boolean isPlain(String text, int maxCharacters) {
    return text.codePointCount(0, text.length()) <= maxCharacters
        && text.codePoints().noneMatch(Character::isISOControl);
  }
}
