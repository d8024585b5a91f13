package multiverse.logging;

import java.nio.file.Path;
import java.util.List;
import multiverse.settings.Folders;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.config.Configurator;

/** Sets up Log4j2. Levels are Multiverse's: 0 trace, 1 debug, 2 info, 3 warn, 4 error. */
public final class Logs {
  private static final List<Level> LEVELS =
      List.of(Level.TRACE, Level.DEBUG, Level.INFO, Level.WARN, Level.ERROR);

  private Logs() {}

  /** Sends the log to {@link #file}. Call it before anything logs. */
  public static void start(String processName, int level) {
    System.setProperty("multiverse.logfile", folder().resolve(processName).toString());
    System.setProperty(
        "log4j2.configurationFile", Folders.commonFile("log4j2.xml").toUri().toString());
    // Log4j2 reads its configuration on first use, which may have been a class's static logger.
    if (LogManager.getFactory().hasContext(Logs.class.getName(), null, false)) {
      Configurator.reconfigure(Folders.commonFile("log4j2.xml").toUri());
    }
    setLevel(level);
  }

  public static Path folder() {
    return Folders.var().resolve("logs");
  }

  public static Path file(String processName) {
    return folder().resolve(processName + ".log");
  }

  public static void setLevel(int level) {
    if (level < 0 || level >= LEVELS.size()) {
      throw new IllegalArgumentException(
          "the log level is " + level + ", but must be from 0 (trace) to 4 (error)");
    }
    Configurator.setRootLevel(LEVELS.get(level));
  }

  public static int level() {
    return LEVELS.indexOf(LogManager.getRootLogger().getLevel());
  }
}
