package multiverse.simpleclient.bench;

import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import multiverse.simpleclient.MultiSimple;
import multiverse.simpleclient.options.Durations;
import multiverse.simpleclient.run.Interruption;
import multiverse.simpleclient.run.Phase;
import multiverse.simpleclient.verdict.Result;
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
      "  crowd   N walkers in a 400 m square, who all see each other",
      "  field   N walkers with about 50 in view each",
      ""
    })
public final class Bench implements Callable<Integer> {
  @Parameters(index = "0", paramLabel = "WORKLOAD", hidden = true)
  private Workload workload = Workload.CROWD;

  @Parameters(index = "1", paramLabel = "N", hidden = true)
  private int clients;

  @Parameters(
      index = "2",
      arity = "0..1",
      paramLabel = "SECONDS",
      converter = Durations.class,
      description = "How long to measure (default 20).")
  private long durationMs = 20_000;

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

  @Option(names = "--cluster", description = "One process for each role.")
  private boolean cluster;

  @Option(names = "--proxies", paramLabel = "N", description = "Proxies in the cluster.")
  private @Nullable Integer proxies;

  @Option(names = "--wmgrs", paramLabel = "N", description = "World managers in the cluster.")
  private @Nullable Integer wmgrs;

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
    if (clients < 1 || centre.length != 2) {
      System.err.println("bench.sh: N must be above zero, and --centre is X,Z");
      return 2;
    }
    int exitCode;
    try (BenchWorld world = new BenchWorld()) {
      world.start(worldFlags());
      exitCode = measure(world);
    } catch (IOException e) {
      System.err.println("bench.sh: " + e.getMessage());
      return 1;
    }
    if (result != null) {
      System.out.println(result.summary().toJson());
    }
    return exitCode;
  }

  private int measure(BenchWorld world) {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "" + clients,
                "--login",
                world.loginAddress(),
                "-a",
                "1",
                "--no-census",
                "--warmup",
                "" + BigDecimal.valueOf(warmUpMs, 3),
                "--duration",
                "" + BigDecimal.valueOf(durationMs, 3)));
    arguments.addAll(workload.botArguments(clients, centre[0], centre[1]));
    arguments.addAll(botFlags);
    return MultiSimple.run(
        arguments,
        interruption,
        setup -> {
          ServerUse use = new ServerUse(world.processes(), Phase.MEASURE);
          setup.listeners.add(use);
          setup.summarisers.add(
              (outcome, summary) -> {
                summary.json().addProperty("workload", workload.name().toLowerCase(Locale.ROOT));
                use.addTo(summary);
              });
          setup.writers.add(finished -> result = finished);
        });
  }

  private List<String> worldFlags() {
    List<String> flags = new ArrayList<>(List.of("-Pperceiver_range=" + workload.rangeM));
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
