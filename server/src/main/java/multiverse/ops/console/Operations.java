package multiverse.ops.console;

import com.google.common.primitives.Ints;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import multiverse.cluster.admin.AdminCommandSender;
import multiverse.cluster.admin.AdminCommandSender.Answers;
import multiverse.cluster.messages.AdminCommand;
import multiverse.cluster.messages.AdminReply;

/** What an operator can do to the whole world, from any of its processes. Thread-safe. */
public final class Operations {
  private static final int MAX_TEXT_CHARACTERS = 1000;
  private static final long STATS_WINDOW_MS = 1000;
  private static final List<String> LOG_LEVELS = List.of("trace", "debug", "info", "warn", "error");
  private static final Map<String, AdminCommand.Balance> BALANCE_VERBS =
      Map.of(
          "",
          AdminCommand.Balance.SHOW,
          "pause",
          AdminCommand.Balance.PAUSE,
          "resume",
          AdminCommand.Balance.RESUME);

  private final AdminCommandSender sender;
  private final Supplier<CompletableFuture<Reply>> reloader;

  public Operations(AdminCommandSender sender, Supplier<CompletableFuture<Reply>> reloader) {
    this.sender = sender;
    this.reloader = reloader;
  }

  CompletableFuture<Reply> stats() {
    return sender
        .send(AdminCommand.newBuilder().setStats(true))
        .thenCompose(
            before ->
                sender
                    .sendAfter(STATS_WINDOW_MS, AdminCommand.newBuilder().setStats(true))
                    .thenApply(
                        after ->
                            new Reply(
                                TextTables.stats(before.executed(), after.executed()),
                                after.failures())));
  }

  CompletableFuture<Reply> who(String namePart) {
    return send(
        AdminCommand.newBuilder().setWho(namePart),
        answers -> TextTables.players(playersIn(answers), answers.count()));
  }

  /** Kicks nobody unless the readings, of which there is at least one, agree on the player. */
  CompletableFuture<Reply> kick(List<PlayerTarget> readings) {
    PlayerTarget first = readings.get(0);
    if (first.player().isEmpty()) {
      return Reply.error("kick needs a player's name or OID").now();
    }
    if (isTooLong(first.player()) || isTooLong(first.reason())) {
      return tooLong();
    }
    AdminCommand.Find.Builder find = AdminCommand.Find.newBuilder();
    readings.forEach(reading -> reading.addTo(find));
    return sender
        .send(AdminCommand.newBuilder().setFind(find))
        .thenCompose(found -> kick(readings, found));
  }

  private CompletableFuture<Reply> kick(List<PlayerTarget> readings, Answers found) {
    PlayerTarget first = readings.get(0);
    List<AdminReply.Player> players = playersIn(found);
    String advice = "say which with kick " + PlayerTarget.OID_PREFIX + "OID";
    if (players.stream().map(AdminReply.Player::getOid).distinct().count() > 1) {
      return Reply.error(
              "that is ambiguous: it fits "
                  + players.stream().map(Operations::named).collect(Collectors.joining(" and "))
                  + "; "
                  + advice)
          .now();
    }
    if (players.isEmpty()) {
      return notOnline(first, found).now();
    }
    if (!found.failures().isEmpty() && (readings.size() > 1 || !first.isUnambiguous())) {
      return Reply.error(
              String.join(", ", found.failures())
                  + ", so that may fit others than "
                  + named(players.get(0))
                  + "; "
                  + advice)
          .now();
    }
    AdminReply.Player player = players.get(0);
    PlayerTarget meant =
        readings.stream().filter(reading -> reading.fits(player)).findFirst().orElse(first);
    return sender
        .send(
            AdminCommand.newBuilder()
                .setKick(
                    AdminCommand.Kick.newBuilder()
                        .setOid(player.getOid())
                        .setReason(meant.reason())))
        .thenApply(
            answers ->
                answers.count() == 0
                    ? notOnline(meant, answers)
                    : new Reply("Kicked " + named(player), answers.failures()));
  }

  private static Reply notOnline(PlayerTarget target, Answers answers) {
    return answers.failures().isEmpty()
        ? Reply.error(target.player() + " is not online; who lists those who are")
        : new Reply("", answers.failures());
  }

  private static String named(AdminReply.Player who) {
    return who.getName() + " (OID " + who.getOid() + ")";
  }

  CompletableFuture<Reply> say(String text) {
    if (text.isEmpty()) {
      return Reply.error("say needs something to say").now();
    }
    return isTooLong(text)
        ? tooLong()
        : send(
            AdminCommand.newBuilder().setSay(text),
            answers -> "Told " + TextTables.count(answers.count(), "client"));
  }

  /** An empty level only asks, and an empty process means all. */
  CompletableFuture<Reply> logLevel(String level, String process) {
    Integer digit = Ints.tryParse(level);
    int number = digit == null ? LOG_LEVELS.indexOf(level.toLowerCase(Locale.ROOT)) : digit;
    if (!level.isEmpty() && (number < 0 || number >= LOG_LEVELS.size())) {
      return Reply.error("a level is 0 to 4, or one of " + String.join(", ", LOG_LEVELS)).now();
    }
    if (!process.isEmpty() && !sender.processes().contains(process)) {
      return needsProcess("loglevel");
    }
    return send(
        AdminCommand.newBuilder().setProcess(process).setLogLevel(number),
        answers -> lines(answers, a -> a.getProcess() + " logs at " + levelName(a.getLogLevel())));
  }

  CompletableFuture<Reply> reload() {
    return reloader.get();
  }

  CompletableFuture<Reply> drain(String process) {
    return sender.processes().contains(process)
        ? send(
            AdminCommand.newBuilder().setProcess(process).setDrain(true),
            answers -> lines(answers, a -> a.getProcess() + " is draining, and will then stop"))
        : needsProcess("drain");
  }

  /** An empty verb only asks. */
  CompletableFuture<Reply> balance(String verb) {
    AdminCommand.Balance order = BALANCE_VERBS.get(verb.toLowerCase(Locale.ROOT));
    if (order == null) {
      return Reply.error("balance takes pause, resume or nothing after it").now();
    }
    return sender
        .send(AdminCommand.newBuilder().setBalance(order))
        .thenApply(
            answers -> {
              List<AdminReply.Share> shares =
                  answers.executed().stream().flatMap(a -> a.getSharesList().stream()).toList();
              if (!shares.isEmpty()) {
                return new Reply(TextTables.shares(shares), answers.failures());
              }
              return answers.failures().isEmpty()
                  ? Reply.error("no world manager is running")
                  : new Reply("", answers.failures());
            });
  }

  CompletableFuture<Reply> save() {
    return send(
        AdminCommand.newBuilder().setSave(true),
        answers -> "Saved " + TextTables.count(answers.count(), "character"));
  }

  private CompletableFuture<Reply> send(
      AdminCommand.Builder command, Function<Answers, String> wording) {
    return sender
        .send(command)
        .thenApply(answers -> new Reply(wording.apply(answers), answers.failures()));
  }

  private CompletableFuture<Reply> needsProcess(String command) {
    return Reply.error(
            command + " needs one of these processes: " + String.join(", ", sender.processes()))
        .now();
  }

  private static String levelName(int level) {
    return level < 0 ? "a level of its own" : LOG_LEVELS.get(level);
  }

  private static String lines(Answers answers, Function<AdminReply, String> line) {
    return answers.executed().stream().map(line).collect(Collectors.joining("\n"));
  }

  private static List<AdminReply.Player> playersIn(Answers answers) {
    return answers.executed().stream().flatMap(answer -> answer.getPlayersList().stream()).toList();
  }

  private static boolean isTooLong(String text) {
    return text.codePointCount(0, text.length()) > MAX_TEXT_CHARACTERS;
  }

  private static CompletableFuture<Reply> tooLong() {
    return Reply.error("a text has at most " + MAX_TEXT_CHARACTERS + " characters").now();
  }
}
