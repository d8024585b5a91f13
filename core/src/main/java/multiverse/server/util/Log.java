package multiverse.server.util;

import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.jspecify.annotations.Nullable;

/** The log that scripts write to. */
public final class Log {
  private static final Logger LOG = LogManager.getLogger("script");

  private Log() {}

  public static void trace(@Nullable Object text) {
    LOG.trace("{}", text);
  }

  public static void debug(@Nullable Object text) {
    LOG.debug("{}", text);
  }

  public static void info(@Nullable Object text) {
    LOG.info("{}", text);
  }

  public static void warn(@Nullable Object text) {
    LOG.warn("{}", text);
  }

  public static void error(@Nullable Object text) {
    LOG.error("{}", text);
  }

  public static void exception(String text, Throwable cause) {
    LOG.error(text, cause);
  }
}
