package multiverse.simpleclient.bot;

import java.util.Map;
import java.util.Optional;
import multiverse.protocol.CharacterList;
import multiverse.protocol.CharacterSummary;

/**
 * Whom a bot logs in as.
 *
 * @param characterName created if the account lacks it; empty for the account's first character
 * @param properties given to a character that is created
 */
public record Account(long id, String characterName, Map<String, String> properties) {
  /** Accounts are leased in blocks of this size. */
  public static final int BLOCK_SIZE = 1_000_000;

  public static Account of(long id) {
    return new Account(id, "", Map.of());
  }

  /**
   * Names are unique in a world and travel with every enter, so the default is the id, made short.
   */
  String nameToCreate() {
    if (!characterName.isEmpty()) {
      return characterName;
    }
    long block = id / BLOCK_SIZE;
    return "bot"
        + id % BLOCK_SIZE
        + (block == 0 ? "" : "-" + Long.toString(block, Character.MAX_RADIX));
  }

  Optional<CharacterSummary> chooseFrom(CharacterList list) {
    return list.getCharactersList().stream()
        .filter(
            character ->
                characterName.isEmpty() || character.getName().equalsIgnoreCase(characterName))
        .findFirst();
  }
}
