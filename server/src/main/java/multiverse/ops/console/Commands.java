package multiverse.ops.console;

import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/** Turns a typed line into an operation, and logs who asked for it. Thread-safe. */
public final class Commands {
  private static final Logger LOG = LogManager.getLogger(Commands.class);

  private record Command(
      String name,
      String operands,
      String purpose,
      Function<String, CompletableFuture<Reply>> run) {
    String help() {
      return "%-28s %s".formatted(name + " " + operands, purpose);
    }
  }

  private final Operations operations;
  private final Moderation moderation;
  private final List<Command> all;

  public Commands(Operations operations, Moderation moderation) {
    this.moderation = moderation;
    this.operations = operations;
    all =
        List.of(
            bare(
                "stats", "clients, traffic and the slowest tick, over a second", operations::stats),
            new Command(
                "who", "[TEXT]", "players, or those with TEXT in the name", operations::who),
            new Command(
                "kick",
                "PLAYER [-- REASON]",
                "log out the player with that name or OID, or with oid:OID",
                rest -> operations.kick(PlayerTarget.readings(rest))),
            new Command(
                "inspect", "PLAYER", "describe a character, online or not", moderation::inspect),
            new Command(
                "mute",
                "PLAYER TIME [-- REASON]",
                "silence its account for a time, " + Durations.FORM,
                moderation::mute),
            new Command("unmute", "PLAYER", "let its account chat again", moderation::unmute),
            new Command(
                "ban",
                "PLAYER [-- REASON]",
                "keep its account out; or give " + Bans.ACCOUNT_PREFIX + "NAME",
                rest -> moderation.bans.ban(PlayerTarget.readings(rest))),
            new Command("unban", "PLAYER", "let its account in again", moderation.bans::unban),
            bare("bans", "the accounts that are banned", moderation.bans::list),
            new Command("say", "TEXT", "tell every client", operations::say),
            new Command(
                "loglevel",
                "[LEVEL [PROCESS]]",
                "show or set it: trace, debug, info, warn, error, or 0 to 4",
                rest -> {
                  String[] parts = splitOnce(rest, "\\s");
                  return operations.logLevel(parts[0], parts[1]);
                }),
            bare("reload", "swap the world's script", operations::reload),
            new Command(
                "drain", "PROCESS", "move its work to its peers, then stop it", operations::drain),
            new Command(
                "balance",
                "[pause|resume]",
                "show the world managers' shares, or hold their borders",
                operations::balance),
            bare("save", "store every character now", operations::save),
            new Command("help", "[COMMAND]", "this text", this::help));
  }

  public CompletableFuture<Reply> run(String line, String operator) {
    String[] parts = splitOnce(line.strip(), "\\s");
    String name = parts[0].toLowerCase(Locale.ROOT).replaceFirst("^/", "");
    Command command = all.stream().filter(known -> known.name.equals(name)).findAny().orElse(null);
    if (command == null) {
      return line.isBlank() ? Reply.of("").now() : unknown(parts[0]);
    }
    if (parts[1].equals("--help") || parts[1].equals("-h")) {
      return help(name);
    }
    if (!List.of("stats", "who", "bans", "help").contains(name)) {
      LOG.info("{} ordered: {}", operator, line);
    }
    return command.run.apply(parts[1]);
  }

  /** For a caller that has the player and the reason apart. */
  CompletableFuture<Reply> kick(PlayerTarget target, String operator) {
    LOG.info("{} ordered: kick {} -- {}", operator, target.player(), target.reason());
    return operations.kick(List.of(target));
  }

  /** For a caller that has the player and the reason apart. */
  CompletableFuture<Reply> ban(PlayerTarget target, String operator) {
    LOG.info("{} ordered: ban {} -- {}", operator, target.player(), target.reason());
    return moderation.bans.ban(List.of(target));
  }

  /** For a caller that has the player, the duration and the reason apart. */
  CompletableFuture<Reply> mute(PlayerTarget target, String duration, String operator) {
    LOG.info("{} ordered: mute {} {} -- {}", operator, target.player(), duration, target.reason());
    return moderation.mute(target, duration);
  }

  private CompletableFuture<Reply> help(String name) {
    String text =
        all.stream()
            .filter(command -> name.isEmpty() || command.name.equalsIgnoreCase(name))
            .map(Command::help)
            .collect(Collectors.joining("\n"));
    return text.isEmpty() ? unknown(name) : Reply.of(text).now();
  }

  private static Command bare(
      String name, String purpose, Supplier<CompletableFuture<Reply>> operation) {
    return new Command(
        name,
        "",
        purpose,
        rest ->
            rest.isEmpty() ? operation.get() : Reply.error(name + " takes nothing after it").now());
  }

  private static CompletableFuture<Reply> unknown(String name) {
    return Reply.error("there is no command " + name + "; help lists them").now();
  }

  /** Always two parts, without spaces around them. */
  private static String[] splitOnce(String text, String separator) {
    String[] parts = text.split(separator, 2);
    return new String[] {parts[0].strip(), parts.length == 1 ? "" : parts[1].strip()};
  }
}
