package multiverse.simpleclient.runner;

import multiverse.simpleclient.measure.Sample;

/** Follows a run, on the run's own thread, which may wait briefly. */
public interface RunListener {
  /** No bot exists yet. */
  default void onStart(LoadRun run) {}

  /** True holds the run in its ramp, for bots elsewhere. */
  default boolean isRamping() {
    return false;
  }

  /** True keeps the run going, for bots elsewhere, when its own have nothing more to do. */
  default boolean isRunning() {
    return false;
  }

  /** The last phase's final sample has been passed on. */
  default void onPhase(Phase next) {}

  /** The run is about to enter {@link Phase#END}. */
  default void onStop(StopKind kind) {}

  /** Adds figures from elsewhere to a sample of about a second, before it is counted. */
  default void addTo(Sample sample) {}

  /** The sample is complete. Do not change it. */
  default void onSample(Phase phase, Sample sample) {}

  /** The bots have left. Returns the outcome, with anything that was measured elsewhere. */
  default Outcome onEnd(Outcome outcome) {
    return outcome;
  }
}
