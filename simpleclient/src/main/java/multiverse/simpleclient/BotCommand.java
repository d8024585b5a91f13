package multiverse.simpleclient;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import multiverse.logging.Logs;
import multiverse.script.ScriptException;
import multiverse.settings.Folders;
import multiverse.settings.SettingException;
import multiverse.simpleclient.bot.Bot;
import multiverse.simpleclient.bot.BotException;
import multiverse.simpleclient.bot.BotGroup;
import multiverse.simpleclient.cli.AgentOptions;
import multiverse.simpleclient.cli.ClassicOptions;
import multiverse.simpleclient.cli.CommandText;
import multiverse.simpleclient.cli.Descriptors;
import multiverse.simpleclient.cli.LimitFinder;
import multiverse.simpleclient.cli.LoginOptions;
import multiverse.simpleclient.cli.MeasureOptions;
import multiverse.simpleclient.cli.ReportOptions;
import multiverse.simpleclient.cli.ScenarioOptions;
import multiverse.simpleclient.cli.Setup;
import multiverse.simpleclient.cli.ShapeOptions;
import multiverse.simpleclient.cli.Trial;
import multiverse.simpleclient.cli.VerdictOptions;
import multiverse.simpleclient.cli.WatchOptions;
import multiverse.simpleclient.report.verdict.LimitSearch;
import multiverse.simpleclient.report.verdict.Result;
import multiverse.simpleclient.report.verdict.SummaryText;
import multiverse.simpleclient.report.verdict.Threshold;
import multiverse.simpleclient.report.verdict.Verdict;
import multiverse.simpleclient.runner.Interruption;
import multiverse.simpleclient.runner.Load;
import multiverse.simpleclient.runner.Progress;
import multiverse.simpleclient.runner.Shape;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

/** The command line that both launchers share. They differ in their defaults. */
@Command(
    sortOptions = false,
    abbreviateSynopsis = true,
    usageHelpWidth = 100,
    description = "Runs bots against a world. See docs/load-testing.md.%n",
    footer = "%nExit code: 0 passed, 1 failed, 2 bad usage, 3 the bots were the bottleneck.")
final class BotCommand {
  /** A login check has answered by this long after the JVM started. */
  private static final long LOGIN_CHECK_MS = 8_500;

  private static final long MIN_LOGIN_CHECK_MS = 4_000;
  private static final String DEFAULT_LIMIT = "delay_p99_ms<=250";
  private static final int BAD_USAGE = 2;

  enum Kind {
    SIMPLECLIENT(1, "simpleclient.py"),
    MULTISIMPLE(10, "playerclient.py");

    private final int bots;
    private final String script;

    Kind(int bots, String script) {
      this.bots = bots;
      this.script = script;
    }
  }

  @Parameters(
      arity = "0..1",
      paramLabel = "N",
      description = "Bots, or copies of the scenarios (default: 10, and 1 for simpleclient.sh).")
  private @Nullable Integer count;

  @Mixin private ShapeOptions shape = new ShapeOptions();
  @Mixin private ScenarioOptions scenarios = new ScenarioOptions();
  @Mixin private LoginOptions login = new LoginOptions();
  @Mixin private ClassicOptions classic = new ClassicOptions();
  @Mixin private MeasureOptions measure = new MeasureOptions();
  @Mixin private VerdictOptions verdict = new VerdictOptions();
  @Mixin private ReportOptions report = new ReportOptions();
  @Mixin private WatchOptions watch = new WatchOptions();
  @Mixin private AgentOptions agents = new AgentOptions();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this text.")
  private boolean help;

  private final Kind kind;
  private final String name;
  private final Set<String> noticesGiven = ConcurrentHashMap.newKeySet();

  BotCommand(Kind kind) {
    this.kind = kind;
    name = kind.name().toLowerCase(Locale.ROOT);
  }

  void runAndExit(String[] arguments) {
    boolean bare = kind == Kind.SIMPLECLIENT && arguments.length == 0;
    Interruption.runAndExit(
        interruption ->
            run(
                bare ? List.of("--exit-after-login") : List.of(arguments),
                interruption,
                setup -> {}));
  }

  int run(List<String> arguments, Interruption interruption, Setup.Part extra) {
    CommandLine parser =
        new CommandLine(this)
            .setCommandName(name + ".sh")
            .setOverwrittenOptionsAllowed(true)
            .setCaseInsensitiveEnumValuesAllowed(true);
    try (LoginOptions closing = login;
        WatchOptions watching = watch;
        AgentOptions meeting = agents) {
      parser.parseArgs(arguments.toArray(String[]::new));
      if (help) {
        parser.usage(System.out);
        return 0;
      }
      arguments.stream()
          .filter(ClassicOptions.MEANINGLESS::contains)
          .forEach(flag -> notice(flag + " has no effect here"));
      closing.readProperties(this::notice);
      Logs.start(name, login.logLevel());
      return dispatch(
          interruption,
          setup -> {
            setup.listeners.add(interruption.listener());
            setup.summarisers.add(
                (outcome, summary) ->
                    summary.json().addProperty("command", CommandText.of(name + ".sh", arguments)));
            if (!classic.exitsAfterLogin()) {
              watching.addTo(setup);
              meeting.addTo(setup, interruption::hasCome);
              // After the leader, so that the last figures are asked for when all agents have
              // ended.
              if (!meeting.joins()) {
                watching.askServers(setup);
              }
            }
            extra.addTo(setup);
          });
    } catch (ParameterException e) {
      complain(e.getMessage());
      CommandLine.UnmatchedArgumentException.printSuggestions(e, System.err);
      System.err.println("--help lists the flags");
      return BAD_USAGE;
    } catch (IllegalArgumentException | TypeConversionException e) {
      complain(e.getMessage());
      return BAD_USAGE;
    } catch (ScriptException | SettingException | IOException e) {
      complain(e instanceof FileSystemException ? e.toString() : e.getMessage());
      return classic.exitsAfterLogin() ? 1 : BAD_USAGE;
    }
  }

  private int dispatch(Interruption interruption, Setup.Part extra) throws IOException {
    Integer given = count != null ? count : shape.count();
    Validate.isTrue(
        given == null || !shape.hasStages(), "--stages gives the numbers of bots, so leave out N");
    Validate.isTrue(
        !scenarios.hasScenarios() || !classic.saysWhatBotsDo(),
        "--scenario does not go with -s, -X, --login-cycle, --exit-after-login or --delete");
    int copies = Objects.requireNonNullElse(given, kind.bots);
    Integer most = shape.limitToFind();
    Validate.isTrue(
        agents.isAlone() || (most == null && !classic.exitsAfterLogin()),
        "--agents and --join do not go with --find-limit or --exit-after-login");
    if (most != null) {
      LimitSearch search =
          new LimitSearch(
              copies, (int) Math.min(most, Math.max(copies, Descriptors.roomForBots())));
      return LimitFinder.find(search, size -> trial(setUp(size, extra)), interruption).write();
    }
    Setup setup = setUp(copies, extra);
    if (!classic.deletions().isEmpty()) {
      return delete(setup);
    }
    if (classic.exitsAfterLogin()) {
      return checkLogin(setup, load(setup));
    }
    Trial trial = trial(setup);
    System.out.print(SummaryText.of(trial.result()));
    return trial.write();
  }

  private Trial trial(Setup setup) {
    if (shape.limitToFind() != null && !verdict.hasThresholds()) {
      setup.criteria.add(Threshold.parse(DEFAULT_LIMIT));
    }
    Load load = load(setup);
    setup.listeners.add(new Progress(System.out, Boolean.getBoolean("multiverse.terminal")));
    return new Trial(setup.run(load), setup.writers);
  }

  private Load load(Setup setup) {
    if (scenarios.hasScenarios()) {
      return scenarios.load(setup, this::notice);
    }
    List<Path> files =
        classic.scripts().isEmpty() ? List.of(Folders.commonFile(kind.script)) : classic.scripts();
    return new ScriptedLoad(ScriptedLoad.compile(files), classic, setup.seed, this::notice);
  }

  private Setup setUp(int copies, Setup.Part extra) throws IOException {
    Shape load = shape.shape(copies, scenarios.hasScenarios());
    Descriptors.requireFor(load.copies());
    Setup setup =
        new Setup(
            login.botOptions(),
            load,
            measure.roster(load.copies(), scenarios.hasScenarios(), login.accounts(load.copies())));
    for (Setup.Part part : List.of(classic, measure, verdict, report, extra)) {
      part.addTo(setup);
    }
    return setup;
  }

  private int checkLogin(Setup setup, Load load) throws IOException {
    if (setup.shape.copies() == 1) {
      setup.bots.timeoutMs(
          Math.max(
              MIN_LOGIN_CHECK_MS,
              (LOGIN_CHECK_MS - ManagementFactory.getRuntimeMXBean().getUptime()) / 1000 * 1000));
    }
    setup.maxLagMs = Double.POSITIVE_INFINITY;
    // The only question is whether a login works now.
    setup.expectsOutages = true;
    Result result = setup.run(load);
    result.outcome().total().failures().forEach(failure -> complain(failure.describe()));
    if (result.verdict().kind() == Verdict.Kind.PASSED) {
      System.out.println(
          "Logged in at "
              + setup.bots.login().getHostString()
              + ":"
              + setup.bots.login().getPort());
    }
    return new Trial(result, setup.writers).write();
  }

  private int delete(Setup setup) {
    Validate.isTrue(login.namesAccount(), "--delete needs the character's account: give -a");
    try (BotGroup group = new BotGroup(setup.bots)) {
      Bot bot = group.bot(setup.roster.accounts().apply(1));
      for (String character : classic.deletions()) {
        bot.deleteCharacter(character).join();
        System.out.println("Deleted " + character);
      }
      return 0;
    } catch (CompletionException e) {
      complain(BotException.describe(e));
      return 1;
    }
  }

  private void notice(String text) {
    if (noticesGiven.add(text)) {
      System.err.println("notice: " + text);
    }
  }

  private void complain(@Nullable String cause) {
    System.err.println(name + ".sh: " + cause);
  }
}
