package multiverse.ops.console;

import com.google.common.base.Throwables;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import multiverse.cluster.admin.AdminCommandSender;
import multiverse.cluster.messages.AdminCommand;
import multiverse.game.chat.Mute;
import multiverse.game.chat.MuteTable;
import multiverse.game.hooks.Declined;
import multiverse.platform.text.OneLine;
import multiverse.store.Store;
import multiverse.time.Clock;
import org.jdbi.v3.core.Handle;

/** What an operator can do about a character, whether it is online or not. Thread-safe. */
public final class Moderation {
  private static final Pattern LAST_WORD = Pattern.compile("(?s)(.*\\S)\\s+(\\S+)");

  /** What comes after the work in the store, on whichever thread that ends. */
  interface Sequel {
    CompletableFuture<Reply> run();
  }

  final Bans bans;

  private final AdminCommandSender sender;
  private final Store store;
  private final Clock clock;

  public Moderation(AdminCommandSender sender, Store store, Clock clock) {
    this.sender = sender;
    this.store = store;
    this.clock = clock;
    bans = new Bans(store);
  }

  /** Reads PLAYER DURATION [-- REASON]. */
  CompletableFuture<Reply> mute(String operands) {
    List<PlayerTarget> readings = new ArrayList<>();
    List<Duration> durations = new ArrayList<>();
    for (PlayerTarget whole : PlayerTarget.readings(operands)) {
      Matcher parts = LAST_WORD.matcher(whole.player());
      Optional<Duration> duration =
          parts.matches() ? Durations.parse(parts.group(2)) : Optional.empty();
      if (duration.isPresent()) {
        readings.add(new PlayerTarget(parts.group(1), whole.reason()));
        durations.add(duration.get());
      }
    }
    return mute(readings, durations);
  }

  CompletableFuture<Reply> mute(PlayerTarget target, String duration) {
    return mute(List.of(target), Durations.parse(duration).stream().toList());
  }

  /** Each reading has its duration. */
  private CompletableFuture<Reply> mute(List<PlayerTarget> readings, List<Duration> durations) {
    if (durations.isEmpty() || readings.get(0).player().isEmpty()) {
      return Reply.error("mute needs a player and then a duration, " + Durations.FORM).now();
    }
    if (OneLine.isTooLong(readings.get(0).reason())) {
      return Reply.error("a reason has at most " + OneLine.MAX_CHARACTERS + " characters").now();
    }
    long nowMs = clock.nowMs();
    return change(
        db -> {
          StoredCharacter character = StoredCharacter.meantBy(db, readings);
          Duration duration = durations.get(character.reading());
          Mute mute =
              new Mute(
                  duration.equals(Durations.FOREVER) ? Mute.FOREVER : nowMs + duration.toMillis(),
                  OneLine.of(readings.get(character.reading()).reason()));
          MuteTable.set(db, character.accountId(), mute);
          return "Muted "
              + character.label()
              + " "
              + mute.describeAt(nowMs)
              + othersOf(db, character);
        });
  }

  CompletableFuture<Reply> unmute(String player) {
    if (player.isEmpty()) {
      return Reply.error("unmute needs a player's name or OID").now();
    }
    long nowMs = clock.nowMs();
    return change(
        db -> {
          StoredCharacter character =
              StoredCharacter.meantBy(db, List.of(new PlayerTarget(player, "")));
          if (!MuteTable.of(db, character.accountId()).holdsAt(nowMs)) {
            return character.label() + " is not muted";
          }
          MuteTable.set(db, character.accountId(), Mute.NONE);
          return "Unmuted " + character.label() + othersOf(db, character);
        });
  }

  CompletableFuture<Reply> inspect(String player) {
    if (player.isEmpty()) {
      return Reply.error("inspect needs a player's name or OID").now();
    }
    long nowMs = clock.nowMs();
    return finish(
        store.read(
            "inspect",
            declining(
                db -> {
                  CharacterReport report =
                      CharacterReport.read(
                          db,
                          StoredCharacter.meantBy(db, List.of(new PlayerTarget(player, ""))),
                          nowMs);
                  return () -> askProxies(report);
                })),
        "");
  }

  private CompletableFuture<Reply> askProxies(CharacterReport report) {
    return sender
        .send(AdminCommand.newBuilder().setInspect(report.character().row().oid()))
        .thenApply(
            answers ->
                new Reply(
                    report.text(
                        answers.executed().stream()
                            .flatMap(answer -> answer.getPlayersList().stream())
                            .findAny(),
                        answers.failures().isEmpty()),
                    answers.failures()));
  }

  /** Answers with the work's text, once the change is on the disk and every proxy has read it. */
  private CompletableFuture<Reply> change(Function<Handle, String> work) {
    return finish(
        store.submitDurably(
            "mute",
            declining(
                db -> {
                  String text = work.apply(db);
                  return () ->
                      sender
                          .send(AdminCommand.newBuilder().setRefreshMutes(true))
                          .thenApply(answers -> new Reply(text, answers.failures()));
                })),
        ", so the change may or may not have been made");
  }

  /** An exception would roll back the other calls of the same transaction. */
  static Function<Handle, Sequel> declining(Function<Handle, Sequel> work) {
    return db -> {
      try {
        return work.apply(db);
      } catch (Declined declined) {
        return Reply.error(declined.toString())::now;
      }
    };
  }

  static CompletableFuture<Reply> finish(CompletableFuture<Sequel> stored, String ifFailed) {
    return stored
        .exceptionally(
            failure ->
                Reply.error(
                        "the database failed"
                            + ifFailed
                            + ": "
                            + Throwables.getRootCause(failure).getMessage())
                    ::now)
        .thenCompose(Sequel::run);
  }

  private static String othersOf(Handle db, StoredCharacter character) {
    List<String> others = CharacterReport.otherCharacters(db, character);
    return others.isEmpty()
        ? ""
        : "\nThat also holds for the account's other characters: " + String.join(", ", others);
  }
}
