package multiverse.tests.fuzz;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.appender.AbstractAppender;

/** Jazzer's entry. An input's first byte chooses among the decoders, so one JVM serves them all. */
public final class FuzzTarget {
  static final Map<String, Decoder> DECODERS =
      new TreeMap<>(
          Map.of(
              "native", new NativeFrames(),
              "perception", new PerceptionFrames(),
              "classic-login", new ClassicFrames(true),
              "classic-play", new ClassicFrames(false),
              "console", new ConsoleLines(),
              "world-file", new WorldFileText(),
              "player", new PlayerInput()));

  private static final List<Decoder> CHOSEN = new ArrayList<>();
  private static final ErrorWatch ERRORS = new ErrorWatch();

  private FuzzTarget() {}

  public static void fuzzerInitialize(String[] decoderNames) {
    Arrays.stream(decoderNames).map(DECODERS::get).forEach(CHOSEN::add);
  }

  public static void fuzzerTestOneInput(byte[] input) throws Exception {
    if (input.length > 0) {
      CHOSEN
          .get(Math.floorMod(input[0], CHOSEN.size()))
          .decode(Arrays.copyOfRange(input, 1, input.length));
      ERRORS.check();
    }
  }

  /** The server survives its own faults by logging them, which would hide them from the fuzzer. */
  private static final class ErrorWatch extends AbstractAppender {
    private AssertionError logged;

    ErrorWatch() {
      super("errors", null, null, true, null);
      start();
      LoggerContext.getContext(false).getRootLogger().addAppender(this);
    }

    @Override
    public void append(LogEvent event) {
      if (event.getLevel().isMoreSpecificThan(Level.ERROR)) {
        logged = new AssertionError(event.getMessage().getFormattedMessage(), event.getThrown());
      }
    }

    void check() {
      AssertionError found = logged;
      logged = null;
      if (found != null) {
        throw found;
      }
    }
  }
}
