package multiverse.ops.console;

/**
 * The console's commands, on the whole world. Each returns what the console prints, or throws it if
 * anything failed.
 */
public interface OperatorMXBean {
  String stats();

  /** Empty text lists everyone. */
  String who(String namePart);

  String kick(String nameOrOid, String reason);

  String inspect(String nameOrOid);

  /** The duration is such as 30s, 10m, 1h30m or 7d, or forever. */
  String mute(String nameOrOid, String duration, String reason);

  String unmute(String nameOrOid);

  /** Takes a character's name or OID, or account:NAME. */
  String ban(String player, String reason);

  String unban(String player);

  String bans();

  String say(String text);

  /** An empty level only asks, and an empty process means all. */
  String loglevel(String level, String process);

  String reload();

  String drain(String process);

  /** Empty text only asks. */
  String balance(String pauseOrResume);

  String save();

  String help();
}
