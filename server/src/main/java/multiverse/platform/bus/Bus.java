package multiverse.platform.bus;

import com.google.protobuf.MessageLite;
import java.util.function.Consumer;

/**
 * One loop's connection to the bus, to be called on that loop. A message may be lost or delayed,
 * but never doubled, and those of one publisher arrive in order. Publishers hear themselves.
 */
public interface Bus {
  /** Once cancelled, the handler is not called again, even for messages already queued. */
  @FunctionalInterface
  interface Subscription {
    void cancel();
  }

  /** Never blocks, never throws and never delivers during the call. */
  <M extends MessageLite> void publish(Topic<M> topic, M message);

  /** Takes effect before anything that this connection publishes afterwards. */
  <M extends MessageLite> Subscription subscribe(Topic<M> topic, Consumer<M> handler);
}
