package multiverse.ops.console;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import multiverse.game.accounts.AccountChanges;
import multiverse.game.accounts.AccountName;
import multiverse.game.accounts.BanTable;
import multiverse.game.characters.CharacterTable;
import multiverse.game.hooks.Declined;
import multiverse.platform.text.OneLine;
import multiverse.protocol.CharacterSummary;
import multiverse.store.Store;
import org.jdbi.v3.core.Handle;

/** Bans accounts, by their own names or by one of their characters. Thread-safe. */
final class Bans {
  /** No new character's name has a colon. */
  static final String ACCOUNT_PREFIX = "account:";

  private static final int MAX_LISTED = 1000;

  private record Meant(AccountName account, String reason) {}

  private final Store store;

  Bans(Store store) {
    this.store = store;
  }

  /** Takes at least one reading. */
  CompletableFuture<Reply> ban(List<PlayerTarget> readings) {
    return change(
        "ban",
        readings,
        (db, meant) -> {
          String reason = checked(() -> BanTable.checkedReason(meant.reason));
          return AccountChanges.ban(db, meant.account, reason);
        });
  }

  CompletableFuture<Reply> unban(String player) {
    return change(
        "unban",
        List.of(new PlayerTarget(player, "")),
        (db, meant) -> AccountChanges.unban(db, meant.account));
  }

  CompletableFuture<Reply> list() {
    return Moderation.finish(
        store.read("list bans", db -> Reply.of(describe(BanTable.list(db, MAX_LISTED + 1)))::now),
        "");
  }

  private CompletableFuture<Reply> change(
      String command,
      List<PlayerTarget> readings,
      BiFunction<Handle, Meant, Optional<String>> work) {
    if (readings.get(0).player().isEmpty()) {
      return Reply.error(command + " needs a player's name or OID, or " + ACCOUNT_PREFIX + "NAME")
          .now();
    }
    return Moderation.finish(
        store.submitDurably(
            command,
            Moderation.declining(
                db -> {
                  Meant meant = meantBy(db, readings);
                  String outcome =
                      work.apply(db, meant)
                          .orElseThrow(
                              () -> new Declined("there is no account " + meant.account + " here"));
                  return Reply.of("The account " + outcome + charactersOf(db, meant.account))::now;
                })),
        ", so the change may or may not have been made");
  }

  private static Meant meantBy(Handle db, List<PlayerTarget> readings) {
    PlayerTarget first = readings.get(0);
    if (first.player().regionMatches(true, 0, ACCOUNT_PREFIX, 0, ACCOUNT_PREFIX.length())) {
      String name = first.player().substring(ACCOUNT_PREFIX.length());
      return new Meant(checked(() -> AccountName.typed(name)), first.reason());
    }
    StoredCharacter character = StoredCharacter.meantBy(db, readings);
    return new Meant(
        AccountName.ofId(character.accountId()), readings.get(character.reading()).reason());
  }

  private static <T> T checked(Supplier<T> reading) {
    try {
      return reading.get();
    } catch (IllegalArgumentException e) {
      throw new Declined(String.valueOf(e.getMessage()));
    }
  }

  private static String charactersOf(Handle db, AccountName account) {
    String names =
        CharacterTable.list(db, account.id()).getCharactersList().stream()
            .map(CharacterSummary::getName)
            .collect(Collectors.joining(", "));
    return names.isEmpty() ? "" : "\nIts characters: " + OneLine.of(names);
  }

  private static String describe(List<BanTable.Ban> bans) {
    List<String> lines = new ArrayList<>();
    for (BanTable.Ban ban : bans.subList(0, Math.min(MAX_LISTED, bans.size()))) {
      lines.add(
          ACCOUNT_PREFIX
              + ban.name()
              + (ban.byMaster() ? " (by the master)" : "")
              + (ban.reason().isEmpty() ? "" : " -- " + ban.reason()));
    }
    if (bans.size() > MAX_LISTED) {
      lines.add("and more; multiverse.sh account list shows them all");
    }
    return lines.isEmpty() ? "No account is banned" : String.join("\n", lines);
  }
}
