package multiverse.app.check;

import java.util.ArrayList;
import java.util.List;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.AbstractAppender;
import org.apache.logging.log4j.core.config.Configurator;
import org.apache.logging.log4j.core.config.Property;

/**
 * Keeps what is logged during one test. Every role reports a script's fault as an error in the log,
 * so this finds them all.
 */
final class TestLog extends AbstractAppender implements AutoCloseable {
  private static final int MAX_LINES = 1000;

  private final Logger root = (Logger) LogManager.getRootLogger();
  private final List<String> lines = new ArrayList<>();
  private final List<String> errors = new ArrayList<>();

  TestLog() {
    super("test", null, null, false, Property.EMPTY_ARRAY);
    start();
    root.addAppender(this);
  }

  /** From now on the log goes only to tests: warnings, errors, and what scripts write. */
  static void takeOver() {
    Logger root = (Logger) LogManager.getRootLogger();
    List.copyOf(root.getAppenders().values()).forEach(root::removeAppender);
    Configurator.setRootLevel(Level.WARN);
    Configurator.setLevel("script", Level.INFO);
  }

  @Override
  public void append(LogEvent event) {
    String text =
        event.getMessage().getFormattedMessage()
            + (event.getThrown() == null ? "" : ": " + event.getThrown());
    List<String> kept = event.getLevel().isMoreSpecificThan(Level.ERROR) ? errors : lines;
    if (kept.size() < MAX_LINES) {
      kept.add(text);
    }
  }

  /** Those that are not errors. */
  List<String> lines() {
    return lines;
  }

  List<String> errors() {
    return errors;
  }

  @Override
  public void close() {
    root.removeAppender(this);
  }
}
