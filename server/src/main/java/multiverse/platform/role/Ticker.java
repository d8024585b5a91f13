package multiverse.platform.role;

import multiverse.time.Clock;
import org.jspecify.annotations.Nullable;

/**
 * Runs a job at multiples of a period, but only when it has been asked for. Waking a thread for
 * nothing would be most of what an idle role costs.
 */
public final class Ticker {
  private final Loop loop;
  private final Clock clock;
  private final long periodMs;
  private final Runnable job;
  private Loop.@Nullable Timer timer;
  private long ranMs;
  private boolean stopped;

  public Ticker(Loop loop, Clock clock, long periodMs, Runnable job) {
    this.loop = loop;
    this.clock = clock;
    this.periodMs = periodMs;
    this.job = job;
  }

  /** Has the job run at the next multiple of the period, however often it is asked for by then. */
  public void request() {
    if (timer == null && !stopped) {
      timer = loop.schedule(periodMs - Math.floorMod(clock.nowMs(), periodMs), this::tick);
    }
  }

  /** Runs the job now, which spares the loop a waking, unless it ran within half a period. */
  public void runOrRequest() {
    if (stopped || Math.abs(clock.nowMs() - ranMs) <= periodMs / 2) {
      request();
    } else {
      cancel();
      tick();
    }
  }

  /** For a job that has stopped short to give the loop a turn. */
  public void requestSoon() {
    if (!stopped) {
      cancel();
      timer = loop.schedule(1, this::tick);
    }
  }

  /** Later requests do nothing. */
  public void stop() {
    stopped = true;
    cancel();
  }

  private void cancel() {
    if (timer != null) {
      timer.cancel();
    }
  }

  private void tick() {
    timer = null;
    ranMs = clock.nowMs();
    job.run();
  }
}
