package multiverse.simpleclient.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import multiverse.simpleclient.report.verdict.Summary;
import multiverse.simpleclient.runner.Phase;
import multiverse.simpleclient.runner.RunListener;

/**
 * The collectors' pauses while a run measures, from the logs that a world's JVMs keep in a folder.
 */
final class CollectorPauses implements RunListener {
  /** A line is written when its pause ends. The decimal mark follows the locale. */
  private static final Pattern PAUSE =
      Pattern.compile("\\[(\\d+)ms *] .*Pause .* (\\d+[.,]\\d+)ms");

  private final Path folder;
  private long fromMs = Long.MAX_VALUE;
  private long untilMs = Long.MAX_VALUE;

  CollectorPauses(Path folder) {
    this.folder = folder;
  }

  /** Empty for a folder that JAVA_FLAGS cannot name. ZGC logs its pauses as phases. */
  static String jvmFlag(Path folder) {
    return folder.toString().matches(".*[\\s:].*")
        ? ""
        : "-Xlog:gc,gc+phases:file=" + folder.resolve("%p.log") + ":timemillis:filecount=0";
  }

  @Override
  public void onPhase(Phase next) {
    if (next == Phase.MEASURE) {
      fromMs = System.currentTimeMillis();
    } else if (next == Phase.END) {
      untilMs = System.currentTimeMillis();
    }
  }

  void addTo(Summary summary) {
    summary.put("gc_pause_max_ms", longestMs(folder, fromMs, untilMs));
  }

  /** It is 0 if there was no pause, and NaN if there is no log. */
  static double longestMs(Path folder, long fromMs, long untilMs) {
    double longestMs = Double.NaN;
    try (Stream<Path> logs = Files.list(folder)) {
      for (Path log : logs.toList()) {
        longestMs = Double.isNaN(longestMs) ? 0 : longestMs;
        for (String line : Files.readAllLines(log)) {
          Matcher pause = PAUSE.matcher(line);
          if (pause.matches()) {
            long endMs = Long.parseLong(pause.group(1));
            double lengthMs = Double.parseDouble(pause.group(2).replace(',', '.'));
            if (endMs >= fromMs && endMs - lengthMs <= untilMs) {
              longestMs = Math.max(longestMs, lengthMs);
            }
          }
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return longestMs;
  }
}
