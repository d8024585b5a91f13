package multiverse.simpleclient.cli;

import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.ManagementFactory;

/** The limit on open files, of which each bot takes one. */
public final class Descriptors {
  private static final int SPARE = 64;

  private Descriptors() {}

  public static long roomForBots() {
    return ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean system
        ? system.getMaxFileDescriptorCount() - system.getOpenFileDescriptorCount() - SPARE
        : Long.MAX_VALUE;
  }

  /** Throws IllegalArgumentException, saying what to raise. */
  public static void requireFor(int bots) {
    long lacking = bots - roomForBots();
    if (lacking > 0
        && ManagementFactory.getOperatingSystemMXBean()
            instanceof UnixOperatingSystemMXBean system) {
      throw new IllegalArgumentException(
          "%d bots need more file descriptors than the limit of %d: raise it with ulimit -n %d, or as root in /etc/security/limits.conf"
              .formatted(
                  bots,
                  system.getMaxFileDescriptorCount(),
                  system.getMaxFileDescriptorCount() + lacking + SPARE));
    }
  }
}
