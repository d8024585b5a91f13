package multiverse.metrics;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** What the operating system says that a process has used. */
public final class ProcessUse {
  private ProcessUse() {}

  /** User and system time; 0 for a process that has ended. */
  public static long cpuMs(ProcessHandle process) {
    return process.info().totalCpuDuration().map(Duration::toMillis).orElse(0L);
  }

  /** Resident memory; 0 for a process that has ended, and on systems other than Linux. */
  public static long rssBytes(ProcessHandle process) {
    try {
      return Files.readAllLines(
              Path.of("/proc/" + process.pid() + "/status"), StandardCharsets.ISO_8859_1)
          .stream()
          .filter(line -> line.startsWith("VmRSS:"))
          .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
          .sum();
    } catch (IOException unavailable) {
      return 0;
    }
  }
}
