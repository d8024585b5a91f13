package multiverse.app.cli;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import multiverse.app.check.CheckCommand;
import multiverse.app.process.ProcessName;
import multiverse.app.process.ProcessName.Kind;
import multiverse.app.process.ProcessSettings;
import multiverse.settings.SettingException;
import multiverse.settings.Settings;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The command line of {@code bin/multiverse.sh}. */
@Command(
    name = "multiverse.sh",
    sortOptions = false,
    customSynopsis = "multiverse.sh [OPTION]... COMMAND [PROCESS | FILE | WORLD]",
    description = {
      "",
      "  demo      start a world and 150 bots, and stop both on Ctrl-C",
      "  start     start a world, or bring back a cluster's processes that are down",
      "  stop      save and stop the world, or drain one PROCESS",
      "  restart   stop and start the world, or drain and restart one PROCESS",
      "  status    list the processes; exit 1 if one is down",
      "  test      log in once",
      "  backup    copy a SQLite world to FILE, even while it runs",
      "  audit     check coins and items against the ledger; exit 1 if they differ",
      "  new NAME  make a world in config/NAME, or at a path",
      "  check [WORLD]",
      "            run the world's test_*.py; exit 1 unless all pass",
      "  reload    swap the world's script, with players online",
      "  account   create and change password accounts; see account -h",
      "  master    start a master service alone, for several worlds",
      "  login, proxy, wmgr, mob, social",
      "            add a process to a running cluster",
      "  drain     move a PROCESS's work to its peers, then stop it",
      ""
    })
public final class Multiverse implements Callable<Integer> {
  private static final int MAX_PROCESSES_OF_A_KIND = 64;

  private enum Action {
    DEMO,
    START,
    STOP,
    RESTART,
    STATUS,
    TEST,
    BACKUP,
    AUDIT,
    NEW,
    CHECK,
    RELOAD,
    MASTER,
    LOGIN,
    PROXY,
    WMGR,
    MOB,
    SOCIAL,
    DRAIN
  }

  @Spec
  @SuppressWarnings("NullAway.Init")
  private CommandSpec spec;

  @Parameters(index = "0", paramLabel = "COMMAND", hidden = true)
  private Action action = Action.STATUS;

  @Parameters(index = "1", arity = "0..1", paramLabel = "PROCESS", hidden = true)
  private @Nullable String operand;

  private @Nullable ProcessName target;

  @Mixin private WorldOptions options = new WorldOptions();

  @Option(names = "--cluster", description = "One process for each role, joined by NATS.")
  private boolean cluster;

  @Option(
      names = "--proxies",
      paramLabel = "N",
      description = "Proxies in the cluster (default 1).")
  private int proxies = 1;

  @Option(
      names = "--wmgrs",
      paramLabel = "N",
      description = "World managers in the cluster (default 1).")
  private int wmgrs = 1;

  @Option(names = "--rolling", description = "Restart one process at a time, draining each.")
  private boolean rolling;

  @Option(
      names = "--foreground",
      description = "Run the world or the added process here, until SIGTERM.")
  private boolean foreground;

  @Option(
      names = "--name",
      paramLabel = "PROCESS",
      description = "The added process's name (default: the first that is free).")
  private @Nullable ProcessName name;

  @Option(names = "--bots", paramLabel = "N", description = "Bots in the demo (default 150).")
  private int bots = 150;

  @Option(
      names = "--duration",
      paramLabel = "SECONDS",
      description = "End the demo after this long.")
  private @Nullable String duration;

  @Mixin private CheckCommand.Options checkOptions = new CheckCommand.Options();

  @Option(names = "-v", description = "Say what is run, and where it logs.")
  private boolean verbose;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this text.")
  private boolean unusedHelp;

  public static void main(String[] arguments) {
    AccountCommand.tryRun(arguments).ifPresent(System::exit);
    System.exit(
        new CommandLine(new Multiverse())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setOverwrittenOptionsAllowed(true)
            .registerConverter(ProcessName.class, Multiverse::parseName)
            .execute(arguments));
  }

  @Override
  public Integer call() throws InterruptedException {
    if (operand != null && !Set.of(Action.BACKUP, Action.NEW, Action.CHECK).contains(action)) {
      try {
        target = new ProcessName(operand);
      } catch (IllegalArgumentException e) {
        throw new ParameterException(spec.commandLine(), String.valueOf(e.getMessage()));
      }
    }
    checkUsage();
    try {
      return run(new LocalWorld(options, verbose)) ? 0 : 1;
    } catch (LaunchException | SettingException | IOException e) {
      System.err.println(
          "multiverse.sh: " + (e instanceof FileSystemException ? e.toString() : e.getMessage()));
      return 1;
    }
  }

  private boolean run(LocalWorld world) throws IOException, InterruptedException {
    WorldCommands commands = new WorldCommands(world, options, foreground);
    return switch (action) {
      case DEMO -> {
        new Demo(world)
            .run(
                processes(),
                duration == null ? List.of("" + bots) : List.of("" + bots, "--duration", duration));
        yield true;
      }
      case START -> commands.start(processes());
      case STOP, DRAIN -> target == null ? commands.stop() : world.drain(target);
      case RESTART -> {
        if (target != null) {
          yield world.roll(List.of(target));
        }
        yield rolling ? commands.restartOneByOne() : commands.restart(processes());
      }
      case BACKUP -> commands.backUp(Path.of(Objects.requireNonNull(operand)));
      case AUDIT -> AuditCommand.run(world.settings());
      case NEW -> {
        NewWorld.create(Objects.requireNonNull(operand));
        yield true;
      }
      case CHECK -> {
        Settings settings = options.withWorld(operand).settings();
        ProcessSettings.check(settings)
            .forEach(warning -> System.err.println("warning: " + warning));
        yield CheckCommand.run(settings, checkOptions);
      }
      case RELOAD -> commands.reload();
      case MASTER -> commands.startMaster();
      case STATUS -> Status.print(world);
      case TEST ->
          BotLauncher.start("simpleclient.sh", world.settings(), List.of("--exit-after-login"))
                  .waitFor()
              == 0;
      case LOGIN, PROXY, WMGR, MOB, SOCIAL -> commands.add(Kind.valueOf(action.name()), name);
    };
  }

  private List<ProcessName> processes() {
    if (!cluster) {
      return List.of(Kind.WORLD.unnumbered());
    }
    List<ProcessName> names =
        new ArrayList<>(
            List.of(Kind.LOGIN.numbered(1), Kind.MOB.numbered(1), Kind.SOCIAL.numbered(1)));
    IntStream.rangeClosed(1, proxies).mapToObj(Kind.PROXY::numbered).forEach(names::add);
    IntStream.rangeClosed(1, wmgrs).mapToObj(Kind.WMGR::numbered).forEach(names::add);
    Collections.sort(names);
    return names;
  }

  private void checkUsage() {
    onlyWith(
        "--cluster",
        Action.DEMO,
        Action.START,
        Action.RESTART,
        Action.STOP,
        Action.STATUS,
        Action.TEST);
    onlyWith("--rolling", Action.RESTART);
    onlyWith("--bots", Action.DEMO);
    CheckCommand.Options.NAMES.forEach(option -> onlyWith(option, Action.CHECK));
    require(checkOptions.timeoutS > 0, "--timeout must be above 0");
    require(
        action != Action.CHECK || operand == null || !isGiven("-w"),
        "name the world once, with -w or after check");
    onlyWith("--duration", Action.DEMO);
    onlyWith(
        "--foreground",
        Action.START,
        Action.MASTER,
        Action.LOGIN,
        Action.PROXY,
        Action.WMGR,
        Action.MOB,
        Action.SOCIAL);
    require(
        cluster || !(isGiven("--proxies") || isGiven("--wmgrs")),
        "--proxies and --wmgrs need --cluster");
    require(
        Math.min(proxies, wmgrs) >= 1 && Math.max(proxies, wmgrs) <= MAX_PROCESSES_OF_A_KIND,
        "--proxies and --wmgrs must be from 1 to " + MAX_PROCESSES_OF_A_KIND);
    require(
        !(cluster && foreground),
        "--foreground runs one process: use it with login, proxy, wmgr, mob and social to make a"
            + " cluster");
    require(operand != null || action != Action.BACKUP, "backup needs a file to write");
    require(operand != null || action != Action.NEW, "new needs a name, such as myworld");
    require(target != null || action != Action.DRAIN, "drain needs a process, such as proxy_1");
    require(
        target == null || Set.of(Action.STOP, Action.RESTART, Action.DRAIN).contains(action),
        "only stop, restart and drain take a process");
    require(
        name == null || name.kind().name().equals(action == Action.START ? "WORLD" : action.name()),
        "--name must start with the command, as in: proxy --name proxy_2");
  }

  private void onlyWith(String option, Action... actions) {
    require(
        !isGiven(option) || List.of(actions).contains(action),
        option + " does not go with " + action.name().toLowerCase(Locale.ROOT));
  }

  private boolean isGiven(String option) {
    return spec.commandLine().getParseResult().hasMatchedOption(option);
  }

  private void require(boolean condition, String message) {
    if (!condition) {
      throw new ParameterException(spec.commandLine(), message);
    }
  }

  private static ProcessName parseName(String text) {
    try {
      return new ProcessName(text);
    } catch (IllegalArgumentException e) {
      throw new CommandLine.TypeConversionException(String.valueOf(e.getMessage()));
    }
  }
}
