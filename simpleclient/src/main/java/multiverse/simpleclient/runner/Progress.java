package multiverse.simpleclient.runner;

import java.io.PrintStream;
import java.util.Locale;
import multiverse.simpleclient.bot.BotState;
import multiverse.simpleclient.measure.Names;
import multiverse.simpleclient.measure.Sample;

/** The live line: rewritten in place on a terminal, and ever more seldom in a file. */
public final class Progress implements RunListener {
  private static final double MIN_LINE_INTERVAL_S = 1.9;
  private static final double LINE_INTERVAL_SHARE = 0.1;

  private final PrintStream out;
  private final boolean terminal;
  private double seconds;
  private double nextLineSeconds;
  private long mismatches;
  private long errors;

  public Progress(PrintStream out, boolean terminal) {
    this.out = out;
    this.terminal = terminal;
  }

  @Override
  public void onSample(Phase phase, Sample sample) {
    seconds += sample.seconds();
    mismatches += sample.counter(Names.MISMATCHES);
    errors += sample.counter(Names.ERRORS);
    if (sample.seconds() < 0.5 || (!terminal && seconds < nextLineSeconds)) {
      return;
    }
    nextLineSeconds = seconds + Math.max(MIN_LINE_INTERVAL_S, seconds * LINE_INTERVAL_SHARE);
    Double delayMs = sample.percentileMs(Names.DELAY, 99);
    String line =
        String.format(
            Locale.ROOT,
            "%4.0f s %-7s %d in world, delay p99 %s, %d mismatches, %d errors",
            seconds,
            phase.label(),
            sample.gauge(Names.BOTS + BotState.IN_WORLD.label()),
            delayMs == null ? "-" : Math.round(delayMs) + " ms",
            mismatches,
            errors);
    out.print(terminal ? "\r" + line + "\033[K" : line + "\n");
    out.flush();
  }

  @Override
  public Outcome onEnd(Outcome outcome) {
    out.print(terminal ? "\r\033[K" : "\n");
    return outcome;
  }
}
