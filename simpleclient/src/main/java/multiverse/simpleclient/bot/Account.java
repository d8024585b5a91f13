package multiverse.simpleclient.bot;

import java.util.Map;
import java.util.Optional;
import multiverse.protocol.CharacterList;
import multiverse.protocol.CharacterSummary;
import org.jspecify.annotations.Nullable;

/**
 * Whom a bot logs in as.
 *
 * @param characterName created if the account lacks it; empty for the account's first character
 * @param properties given to a character that is created
 * @param credentials with these the bot signs in at the master, and the id is only its number
 */
public record Account(
    long id,
    String characterName,
    Map<String, String> properties,
    @Nullable Credentials credentials) {
  /** Accounts are leased in blocks of this size. */
  public static final int BLOCK_SIZE = 1_000_000;

  public Account(long id, String characterName, Map<String, String> properties) {
    this(id, characterName, properties, null);
  }

  public static Account of(String username, String password) {
    return new Account(0, "", Map.of(), new Credentials(username, password));
  }

  /** The bot signs up, or signs in if the account exists already and has this password. */
  public static Account registering(String username, String password) {
    return new Account(0, "", Map.of(), new Credentials(username, password, true));
  }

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
    if (credentials != null) {
      return credentials.username();
    }
    long block = id / BLOCK_SIZE;
    // In digits alone, since a name with an l looks like one with a 1.
    return "bot" + id % BLOCK_SIZE + (block == 0 ? "" : "." + block);
  }

  /** The same account, playing another character. */
  public Account playing(String name, Map<String, String> newProperties) {
    return new Account(id, name, newProperties, credentials);
  }

  Optional<CharacterSummary> chooseFrom(CharacterList list) {
    return list.getCharactersList().stream()
        .filter(
            character ->
                characterName.isEmpty() || character.getName().equalsIgnoreCase(characterName))
        .findFirst();
  }
}
