package multiverse.tests.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A run of {@code multisimple.sh}, which walks around the spawn marker until the test ends it. */
public final class Walkers {

  private final int count;
  private final Path report;
  private final Run run;
  private final boolean expectsOutages;

  public Walkers(ScratchWorld world, int count, String... flags) throws IOException {
    this.count = count;
    expectsOutages = List.of(flags).contains("--expect-outages");
    report = Files.createTempDirectory(world.folder(), "walkers").resolve("report.json");
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "" + count,
                "-f",
                sentinel(world),
                "--max-lag",
                "60000",
                "--json",
                report.toString()));
    arguments.addAll(List.of(flags));
    run = world.client("multisimple.sh", arguments.toArray(String[]::new));
  }

  public int count() {
    return count;
  }

  /** Waits until these processes' proxies hold all the bots between them, and nobody else. */
  public void awaitAllOn(ScratchWorld world, String... processes) {
    Run.eventually(
        () -> {
          if (!run.isAlive()) {
            throw new IllegalStateException("the bots have ended:\n" + run.output());
          }
          assertThat(world.sum("plugin=Proxy", "CurrentUsers", processes))
              .as("users, after:%n%s", run.output())
              .isEqualTo(count);
        });
  }

  /** Ends the run, and checks that every bot got in, stayed and saw right. */
  public JsonObject finish() throws IOException {
    Run.signal(run.pid(), "TERM");
    System.out.println(run.succeeds());
    JsonObject figures = JsonParser.parseString(Files.readString(report)).getAsJsonObject();
    assertThat(figures.get("logged_in").getAsInt()).isEqualTo(count);
    assertThat(figures.get("dropped").getAsInt()).isZero();
    assertThat(figures.get("mismatches").getAsInt()).isZero();
    if (expectsOutages) {
      Excuses.assertOnly(figures, "outage", "lost_link");
    } else {
      Excuses.assertOnly(figures);
    }
    return figures;
  }

  /** The run has no time limit, which finishing it would cut short, but ends with the tests. */
  private static String sentinel(ScratchWorld world) {
    try {
      Path file = Files.createTempFile(world.folder(), "walking", "");
      file.toFile().deleteOnExit();
      return file.toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
