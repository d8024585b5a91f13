package multiverse.edge.transport;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Streams;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import java.util.Comparator;
import java.util.List;

/**
 * Chooses the event loop for a connection. Each proxy loop that has clients keeps its own copy of
 * the world, so another is used only once those before it have real work. Thread-safe.
 */
final class LoopChooser {
  /** These take about a third of a core. */
  static final int BUSY_CONNECTIONS = 2_500;

  private final Multiset<EventLoop> connections = ConcurrentHashMultiset.create();

  /** The channel counts against the loop until it closes. */
  EventLoop choose(EventLoopGroup group, Channel channel) {
    List<EventLoop> loops = Streams.stream(group).map(EventLoop.class::cast).toList();
    EventLoop chosen =
        loops.stream()
            .filter(loop -> connections.count(loop) < BUSY_CONNECTIONS)
            .findFirst()
            .or(() -> loops.stream().min(Comparator.comparingInt(connections::count)))
            .orElseThrow();
    connections.add(chosen);
    channel.closeFuture().addListener(closed -> connections.remove(chosen));
    return chosen;
  }
}
