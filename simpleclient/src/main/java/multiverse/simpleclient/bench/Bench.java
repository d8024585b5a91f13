package multiverse.simpleclient.bench;

import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import multiverse.simpleclient.MultiSimple;
import multiverse.simpleclient.cli.Descriptors;
import multiverse.simpleclient.cli.Durations;
import multiverse.simpleclient.cli.Setup;
import multiverse.simpleclient.report.verdict.Result;
import multiverse.simpleclient.runner.Interruption;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The main class of {@code scripts/bench.sh}. The bots run in this process. */
@Command(
    name = "bench.sh",
    sortOptions = false,
    usageHelpWidth = 100,
    customSynopsis = "bench.sh WORKLOAD N [SECONDS] [OPTION]... [-- multisimple.sh's OPTION...]",
    description = {
      "Starts a scratch world, measures one load, and prints a line of JSON last.",
      "",
      "  crowd     N walkers in a 400 m square, who all see each other",
      "  field     N walkers with about 50 in view each",
      "  fight     the field, where each walker also strikes its nearest neighbour once a second",
      "  chat      N bots who each say a 100-byte line a second to all",
      "  logins    N stored characters log in, as fast as the server admits them",
      "  scripted  the field, with a scenario and a view for every bot",
      "  soak      N bots log in and out, while memory, threads and descriptors are read",
      "  mobs      N mobs walk the field among N/10 bots, after a run of the bots alone",
      "  online    N bots stand in the field, and read their inventories or buy every 13 s",
      "  rehearsal N bots play the game loop in the sample world, while memory is read",
      "  instances N instances are made, and then stand empty",
      ""
    })
public final class Bench implements Callable<Integer> {
  private static final long MEASURE_MS = 20_000;
  private static final long SOAK_MS = 1_200_000;

  /** The rest is for the proxies, which the hash does not fill evenly. */
  private static final double DESCRIPTOR_SHARE = 0.95;

  /** Beyond this, the limit on open files should be raised instead. */
  private static final int MAX_CHOSEN_AGENTS = 4;

  /** One thread falls behind with checking larger views. In a field, a second only costs CPU. */
  private static final int MAX_CROWD_ON_ONE_THREAD = 5_000;

  @Parameters(index = "0", paramLabel = "WORKLOAD", hidden = true)
  private Workload workload = Workload.CROWD;

  @Parameters(index = "1", paramLabel = "N", hidden = true)
  private int clients;

  @Parameters(
      index = "2",
      arity = "0..1",
      paramLabel = "SECONDS",
      converter = Durations.class,
      description = "How long to measure (default 20, and 1200 for soak and rehearsal).")
  private @Nullable Long durationMs;

  @Option(
      names = "--warmup",
      paramLabel = "SECONDS",
      converter = Durations.class,
      description = "Between the ramp and measuring (default 10).")
  private long warmUpMs = 10_000;

  @Option(
      names = {"--centre", "--center"},
      paramLabel = "X,Z",
      split = ",",
      hideParamSyntax = true,
      description = "Of the bots' square, in metres (default 0,0, where world managers meet).")
  private double[] centre = {0, 0};

  @Option(names = "--unseen", description = "For mobs: put them where no bot is.")
  private boolean unseen;

  @Option(names = "--hills", description = "Give the world hills, of which some are too steep.")
  private boolean hills;

  @Option(names = "--cluster", description = "One process for each role.")
  private boolean cluster;

  @Option(names = "--proxies", paramLabel = "N", description = "Proxies in the cluster.")
  private @Nullable Integer proxies;

  @Option(names = "--wmgrs", paramLabel = "N", description = "World managers in the cluster.")
  private @Nullable Integer wmgrs;

  @Option(
      names = "--agents",
      paramLabel = "N",
      description =
          "Processes of bots (default: as few as the limit on open files allows). More than one"
              + " means a cluster, by default with as many proxies.")
  private int agents = 1;

  @Option(
      names = "-P",
      paramLabel = "key=value",
      description = "A setting of the world. Repeatable.")
  private List<String> settings = new ArrayList<>();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this text.")
  private boolean unusedHelp;

  private final Interruption interruption;
  private final List<String> botFlags;
  private @Nullable Result result;

  private Bench(Interruption interruption, List<String> botFlags) {
    this.interruption = interruption;
    this.botFlags = botFlags;
  }

  public static void main(String[] arguments) {
    List<String> own = Stream.of(arguments).takeWhile(word -> !word.equals("--")).toList();
    List<String> forBots = Stream.of(arguments).skip(own.size() + 1L).toList();
    Interruption.runAndExit(
        interruption ->
            new CommandLine(new Bench(interruption, forBots))
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(own.toArray(String[]::new)));
  }

  @Override
  public Integer call() {
    if (agents < 1 || workload.bots(clients) < agents || clients < 1 || centre.length != 2) {
      System.err.println("bench.sh: N must be at least --agents and 1, and --centre is X,Z");
      return 2;
    }
    if (hills && workload == Workload.REHEARSAL) {
      System.err.println("bench.sh: the rehearsal's world has hills of its own");
      return 2;
    }
    long room = Math.max(1, (long) (Descriptors.roomForBots() * DESCRIPTOR_SHARE));
    agents =
        Math.max(
            agents, (int) Math.min(MAX_CHOSEN_AGENTS, (workload.bots(clients) - 1) / room + 1));
    if (agents > 1) {
      cluster = true;
      proxies = Objects.requireNonNullElse(proxies, agents);
    }
    int exitCode;
    try {
      exitCode =
          measureIn(
              workload.script(), workload == Workload.FIGHT ? new FightFigures() : setup -> {});
      if (workload == Workload.MOBS && result != null && !interruption.hasCome()) {
        MobLoad mobs = new MobLoad(clients, centre[0], centre[1], unseen, result.summary());
        result = null;
        exitCode = Math.max(exitCode, measureIn(mobs.script(), mobs));
      }
    } catch (IOException e) {
      System.err.println("bench.sh: " + e.getMessage());
      return 1;
    }
    if (result != null) {
      System.out.println(result.summary().toJson());
    }
    return exitCode;
  }

  private int measureIn(String script, Setup.Part part) throws IOException {
    try (BenchWorld world = new BenchWorld()) {
      world.start(hills ? workload.onHills(script) : script, workload.shippedWorld(), worldFlags());
      int exitCode = measure(world, part);
      return !workload.trades() || world.audit() ? exitCode : 1;
    }
  }

  private int measure(BenchWorld world, Setup.Part part) throws IOException {
    if (workload == Workload.LOGINS) {
      System.out.println("Creating the characters");
      int exitCode =
          runAgents(
              world,
              botArguments(world, Workload.FIELD, 0, 0),
              setup -> setup.maxLagMs = Double.POSITIVE_INFINITY,
              List.of());
      return exitCode != 0
          ? exitCode
          : run(world, 0, 0, setup -> setup.shape = setup.shape.measuringRamp());
    }
    if (workload == Workload.INSTANCES) {
      System.out.println("Creating the instances");
      InstanceLoad instances = new InstanceLoad(clients);
      int exitCode = instances.create(world, interruption);
      return exitCode != 0
          ? exitCode
          : run(world, warmUpMs, Objects.requireNonNullElse(durationMs, MEASURE_MS), instances);
    }
    if (!workload.watchesForLeaks()) {
      return run(world, warmUpMs, Objects.requireNonNullElse(durationMs, MEASURE_MS), part);
    }
    long soakMs = Objects.requireNonNullElse(durationMs, SOAK_MS);
    try (LeakWatch watch = new LeakWatch(world.processes(), soakMs)) {
      return run(world, warmUpMs, soakMs, watch);
    }
  }

  private int run(BenchWorld world, long warmMs, long measureMs, Setup.Part part)
      throws IOException {
    return runAgents(
        world,
        botArguments(world, workload, warmMs, measureMs),
        setup -> {
          ServerUse use = new ServerUse(world.processes());
          CollectorPauses pauses = new CollectorPauses(world.collectorLogs());
          setup.listeners.addAll(List.of(use, pauses, new EarlyCollection()));
          setup.summarisers.add(
              (outcome, summary) -> {
                summary.json().addProperty("workload", workload.name().toLowerCase(Locale.ROOT));
                use.addTo(summary);
                pauses.addTo(summary);
              });
          setup.writers.add(finished -> result = finished);
          part.addTo(setup);
        },
        botFlags);
  }

  /** This process leads, and alone takes the part and the user's flags. */
  private int runAgents(BenchWorld world, List<String> common, Setup.Part part, List<String> flags)
      throws IOException {
    int bots = workload.bots(clients);
    int share = bots / agents;
    List<String> own = new ArrayList<>(List.of("" + (bots - share * (agents - 1))));
    own.addAll(common);
    own.addAll(flags);
    try (OtherAgents others = new OtherAgents()) {
      for (int number = 2; number <= agents; number++) {
        List<String> theirs =
            new ArrayList<>(List.of("" + share, "--join", "@" + world.busFlags()));
        theirs.addAll(common);
        others.start(theirs, world.log("agent_" + number));
      }
      if (agents > 1) {
        own.addAll(List.of("--agents=" + agents, "@" + world.busFlags()));
      }
      return MultiSimple.run(own, interruption, part);
    }
  }

  /** A census would add to the load that is measured. */
  private List<String> botArguments(BenchWorld world, Workload load, long warmMs, long measureMs) {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "--login=" + world.loginAddress(),
                "-a=1",
                "--no-census",
                "--warmup=" + BigDecimal.valueOf(warmMs, 3),
                "--duration=" + BigDecimal.valueOf(measureMs, 3)));
    arguments.addAll(load.botArguments(clients, centre[0], centre[1]));
    if (load == Workload.CROWD && clients > MAX_CROWD_ON_ONE_THREAD) {
      arguments.add("--threads=" + Math.max(2, Runtime.getRuntime().availableProcessors() / 2));
    }
    return arguments;
  }

  private List<String> worldFlags() {
    List<String> flags = new ArrayList<>(List.of("-Pperceiver_range=" + workload.rangeM()));
    settings.forEach(setting -> flags.add("-P" + setting));
    if (cluster) {
      flags.add("--cluster");
    }
    if (proxies != null) {
      flags.add("--proxies=" + proxies);
    }
    if (wmgrs != null) {
      flags.add("--wmgrs=" + wmgrs);
    }
    return flags;
  }
}
