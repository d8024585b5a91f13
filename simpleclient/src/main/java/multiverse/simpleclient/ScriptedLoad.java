package multiverse.simpleclient;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import multiverse.script.JythonHost;
import multiverse.script.Script;
import multiverse.server.engine.MessageHandler;
import multiverse.server.network.MVByteBuffer;
import multiverse.server.util.Log;
import multiverse.simpleclient.bot.Account;
import multiverse.simpleclient.bot.Bot;
import multiverse.simpleclient.bot.BotLoop;
import multiverse.simpleclient.cli.ClassicOptions;
import multiverse.simpleclient.runner.Load;
import multiverse.simpleclient.runner.RunBots;
import org.apache.commons.lang3.Validate;
import org.python.core.PySystemState;

/** Bots that each run Multiverse-style scripts, which are compiled once, and then log in. */
final class ScriptedLoad implements Load {
  /** Scripts star-import these packages of Multiverse's, and use nothing from them. */
  private static final List<String> EMPTY_PACKAGES =
      List.of("mars.objects", "mars.util", "server.events", "server.objects", "msgsys");

  /** What a script can name without importing it. */
  private static final Map<String, Class<?>> GLOBALS =
      Stream.of(
              Log.class,
              SimpleClient.class,
              PlayerClient.class,
              LoginResponseHandler.class,
              MessageHandler.class,
              MVByteBuffer.class,
              Runnable.class,
              System.class,
              Thread.class)
          .collect(Collectors.toMap(Class::getSimpleName, type -> type));

  final ClassicOptions options;
  private final List<Script> scripts;
  private final Consumer<String> notices;
  private final long seed;
  private volatile boolean walks;

  /** Throws ScriptException, or IllegalArgumentException for bad options. */
  ScriptedLoad(List<Script> scripts, ClassicOptions options, long seed, Consumer<String> notices) {
    this.scripts = scripts;
    this.options = options;
    this.seed = seed;
    this.notices = notices;
    // A misspelt -X is bad usage, and should not have to wait for a bot.
    var unused = new WalkOptions(options.extraArguments(), notices);
  }

  static List<Script> compile(List<Path> files) {
    files.forEach(
        file ->
            Validate.isTrue(!file.toString().endsWith(".js"), "%s: scripts are Jython only", file));
    JythonHost host = new JythonHost();
    EMPTY_PACKAGES.forEach(name -> PySystemState.add_package("multiverse." + name));
    return files.stream().map(host::compile).toList();
  }

  @Override
  public Copy copy(int number, BotLoop loop, RunBots runBots) {
    return new ScriptedBot(new SimpleClient(runBots.enlist(loop), this), runBots);
  }

  @Override
  public boolean isOfWalkers() {
    return walks;
  }

  /** Throws ScriptException. */
  void runScripts() {
    scripts.forEach(script -> script.run(GLOBALS));
  }

  WalkOptions walkOptions(String own) {
    walks = true;
    return new WalkOptions(own + " " + options.extraArguments(), notices);
  }

  /** Leased accounts differ only in their block, so a seed gives the same walks on any machine. */
  RandomGenerator randomFor(Bot bot) {
    return new SplittableRandom(
        seed * Account.BLOCK_SIZE + bot.account().id() % Account.BLOCK_SIZE);
  }
}
