package multiverse.time;

/** Milliseconds on the world's clock, which every process and client shares. Thread-safe. */
@FunctionalInterface
public interface Clock {
  long nowMs();
}
