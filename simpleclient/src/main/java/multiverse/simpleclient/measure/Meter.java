package multiverse.simpleclient.measure;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import multiverse.wire.MessageType;
import org.jspecify.annotations.Nullable;

/** Where the bots of one thread record. Only that thread may call it. */
public final class Meter {
  /** Frames in one direction. They are too many to be counted by name. */
  public static final class FrameCounts {
    private final long[] frames = new long[MessageType.values().length];
    private final long[] bytes = new long[frames.length];
    private final long[] payloadBytes = new long[frames.length];

    public void count(MessageType type, int frameSize, int payloadSize) {
      frames[type.ordinal()]++;
      bytes[type.ordinal()] += frameSize;
      payloadBytes[type.ordinal()] += payloadSize;
    }

    private void moveTo(Sample sample, String direction) {
      for (MessageType type : MessageType.values()) {
        if (frames[type.ordinal()] > 0) {
          String name = type.name().toLowerCase(Locale.ROOT);
          sample.count(direction + Names.FRAMES + name, frames[type.ordinal()]);
          sample.count(direction + Names.BYTES + name, bytes[type.ordinal()]);
          sample.count(direction + Names.PAYLOAD_BYTES + name, payloadBytes[type.ordinal()]);
        }
      }
      Stream.of(frames, bytes, payloadBytes).forEach(column -> Arrays.fill(column, 0));
    }
  }

  private final FrameCounts sent = new FrameCounts();
  private final FrameCounts received = new FrameCounts();
  private final List<ActionObserver> observers;
  private Sample current = new Sample();

  public Meter(List<ActionObserver> observers) {
    this.observers = List.copyOf(observers);
  }

  public FrameCounts sent() {
    return sent;
  }

  public FrameCounts received() {
    return received;
  }

  /** The sample being filled. Do not keep it. */
  public Sample sample() {
    return current;
  }

  public void count(String name) {
    current.count(name, 1);
  }

  /** Records an action that ends now. One that was declined has an error, but has not failed. */
  public void action(
      int bot, String name, long dueNanos, @Nullable String error, boolean declined) {
    long endNanos = System.nanoTime();
    current.action(name, endNanos - dueNanos, error != null && !declined);
    if (declined) {
      current.declined(name);
    }
    for (ActionObserver observer : observers) {
      observer.onAction(bot, name, dueNanos, endNanos, error);
    }
  }

  /** Records what fails the run. */
  public void error(Failure failure) {
    current.count(Names.ERRORS, failure.count());
    current.fail(failure);
  }

  /** Hands over all that was recorded since the last call. */
  public Sample take() {
    Sample taken = current;
    current = new Sample();
    sent.moveTo(taken, Names.SENT);
    received.moveTo(taken, Names.RECEIVED);
    return taken;
  }
}
