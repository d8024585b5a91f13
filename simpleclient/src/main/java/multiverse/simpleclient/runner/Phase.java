package multiverse.simpleclient.runner;

import java.util.Locale;

/** The parts of a run, in order. */
public enum Phase {
  RAMP,
  WARM_UP,
  /** Delay and rates are those of this phase. */
  MEASURE,
  /** The bots stand for the exact check of views, and then leave. */
  END;

  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
