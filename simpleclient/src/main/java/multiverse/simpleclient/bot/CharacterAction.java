package multiverse.simpleclient.bot;

import com.google.protobuf.MessageLite;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import multiverse.protocol.CharacterList;
import multiverse.protocol.CharacterSummary;
import multiverse.protocol.CreateCharacter;
import multiverse.protocol.DeleteCharacter;
import multiverse.protocol.SelectCharacter;
import org.jspecify.annotations.Nullable;

/** What a bot does with its account's list of characters: it plays one, or deletes one. */
final class CharacterAction {
  private final Account account;
  private final @Nullable CompletableFuture<@Nullable Void> deleted;
  private boolean changedList;

  /** With {@code deleted}, the errand is to delete the account's character. */
  CharacterAction(Account account, @Nullable CompletableFuture<@Nullable Void> deleted) {
    this.account = account;
    this.deleted = deleted;
  }

  void startOver() {
    changedList = false;
  }

  /** The next request, or empty if the errand is done. Throws BotException if it cannot be. */
  Optional<MessageLite> answer(CharacterList list) {
    boolean isAfterChange = changedList;
    changedList = true;
    if (deleted == null) {
      return Optional.of(selectOrCreate(list, isAfterChange));
    }
    if (isAfterChange) {
      deleted.complete(null);
      return Optional.empty();
    }
    long oid = account.chooseFrom(list).orElseThrow(this::noSuchCharacter).getOid();
    return Optional.of(DeleteCharacter.newBuilder().setOid(oid).build());
  }

  private MessageLite selectOrCreate(CharacterList list, boolean hasCreated) {
    Optional<CharacterSummary> character = account.chooseFrom(list);
    if (character.isEmpty() && !hasCreated) {
      return CreateCharacter.newBuilder()
          .setName(account.nameToCreate())
          .putAllProperties(account.properties())
          .build();
    }
    // The server may have normalised a new character's name.
    long oid =
        character.orElseGet(() -> list.getCharacters(list.getCharactersCount() - 1)).getOid();
    return SelectCharacter.newBuilder().setOid(oid).build();
  }

  private BotException noSuchCharacter() {
    return new BotException(
        "account %s has no character \"%s\""
            .formatted(
                Objects.requireNonNullElse(account.credentials(), account.id()),
                account.characterName()));
  }
}
