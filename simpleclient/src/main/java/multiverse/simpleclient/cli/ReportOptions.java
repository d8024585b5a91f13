package multiverse.simpleclient.cli;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import multiverse.simpleclient.report.html.Report;
import multiverse.simpleclient.report.html.Trace;
import multiverse.simpleclient.runner.LoadRun;
import multiverse.simpleclient.runner.RunListener;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that leave files for people to look at. */
public final class ReportOptions implements Setup.Part {
  private static final int MAX_TRACED_ACTIONS = 500_000;

  @Option(
      names = "--report",
      paramLabel = "FILE.html",
      description = "Write the verdict, charts and tables as one page.")
  private @Nullable Path report;

  @Option(
      names = "--trace",
      paramLabel = "FILE",
      description = "Write each bot's actions as a timeline for Perfetto.")
  private @Nullable Path trace;

  @Override
  public void addTo(Setup setup) throws IOException {
    if (report != null) {
      Path file = Setup.writable(report);
      String world = setup.bots.login().getHostString() + ":" + setup.bots.login().getPort();
      // Unlike Files.writeString, getBytes takes half an emoji, such as a script may cut off.
      setup.writers.add(
          result ->
              Files.write(
                  file, Report.of(result, world, Instant.now()).getBytes(StandardCharsets.UTF_8)));
    }
    if (trace != null) {
      Path file = Setup.writable(trace);
      Trace actions = new Trace(MAX_TRACED_ACTIONS);
      setup.listeners.add(
          new RunListener() {
            @Override
            public void onStart(LoadRun run) {
              actions.startAt(System.nanoTime());
            }
          });
      setup.bots.observe(actions);
      setup.writers.add(result -> write(actions, file));
    }
  }

  private static void write(Trace actions, Path file) throws IOException {
    try (Writer out =
        new BufferedWriter(
            new OutputStreamWriter(Files.newOutputStream(file), StandardCharsets.UTF_8))) {
      actions.writeTo(out);
    }
    if (actions.dropped() > 0) {
      System.err.printf(
          "notice: %s has the last %d actions, and lacks the %d before them%n",
          file, MAX_TRACED_ACTIONS, actions.dropped());
    }
  }
}
