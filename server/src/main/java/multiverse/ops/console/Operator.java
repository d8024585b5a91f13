package multiverse.ops.console;

import static com.google.common.base.Strings.nullToEmpty;

import java.util.Arrays;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Types the console's commands for JMX, whose threads may wait. */
public final class Operator implements OperatorMXBean {
  private final Commands commands;

  public Operator(Commands commands) {
    this.commands = commands;
  }

  @Override
  public String stats() {
    return run("stats");
  }

  @Override
  public String who(String namePart) {
    return run("who", namePart);
  }

  @Override
  public String kick(String nameOrOid, String reason) {
    PlayerTarget target =
        new PlayerTarget(nullToEmpty(nameOrOid).strip(), nullToEmpty(reason).strip());
    return commands.kick(target, "JMX").join().orThrow();
  }

  @Override
  public String inspect(String nameOrOid) {
    return run("inspect", nameOrOid);
  }

  @Override
  public String mute(String nameOrOid, String duration, String reason) {
    PlayerTarget target =
        new PlayerTarget(nullToEmpty(nameOrOid).strip(), nullToEmpty(reason).strip());
    return commands.mute(target, nullToEmpty(duration), "JMX").join().orThrow();
  }

  @Override
  public String unmute(String nameOrOid) {
    return run("unmute", nameOrOid);
  }

  @Override
  public String ban(String player, String reason) {
    PlayerTarget target =
        new PlayerTarget(nullToEmpty(player).strip(), nullToEmpty(reason).strip());
    return commands.ban(target, "JMX").join().orThrow();
  }

  @Override
  public String unban(String player) {
    return run("unban", player);
  }

  @Override
  public String bans() {
    return run("bans");
  }

  @Override
  public String say(String text) {
    return run("say", text);
  }

  @Override
  public String loglevel(String level, String process) {
    return nullToEmpty(level).isBlank() ? run("loglevel") : run("loglevel", level, process);
  }

  @Override
  public String reload() {
    return run("reload");
  }

  @Override
  public String drain(String process) {
    return run("drain", process);
  }

  @Override
  public String balance(String pauseOrResume) {
    return run("balance", pauseOrResume);
  }

  @Override
  public String save() {
    return run("save");
  }

  @Override
  public String help() {
    return run("help");
  }

  private String run(@Nullable String... words) {
    String line = Arrays.stream(words).map(w -> nullToEmpty(w)).collect(Collectors.joining(" "));
    return commands.run(line, "JMX").join().orThrow();
  }
}
