package multiverse.tracing;

import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import org.apache.logging.log4j.LogManager;

/**
 * OpenTelemetry would print stack traces on the terminal. This makes each a line of the process's
 * log.
 */
final class ExportTroubles extends Handler {
  /** Held here, or its settings would be collected with it. */
  private static final Logger LIBRARY = Logger.getLogger("io.opentelemetry");

  private ExportTroubles() {}

  static void sendToLog() {
    if (LIBRARY.getUseParentHandlers()) {
      LIBRARY.setUseParentHandlers(false);
      LIBRARY.addHandler(new ExportTroubles());
    }
  }

  @Override
  public void publish(LogRecord trouble) {
    LogManager.getLogger(ExportTroubles.class)
        .warn(
            "Traces: {} {}",
            new SimpleFormatter().formatMessage(trouble),
            trouble.getThrown() == null ? "" : trouble.getThrown().toString());
  }

  @Override
  public void flush() {}

  @Override
  public void close() {}
}
