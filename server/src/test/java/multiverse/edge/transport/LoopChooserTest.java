package multiverse.edge.transport;

import static multiverse.edge.transport.LoopChooser.BUSY_CONNECTIONS;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.embedded.EmbeddedChannel;
import java.util.concurrent.TimeUnit;
import multiverse.net.Sockets;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LoopChooserTest {
  private final EventLoopGroup loops = Sockets.newEventLoops("test", 2);
  private final LoopChooser chooser = new LoopChooser();
  private final ListMultimap<EventLoop, EmbeddedChannel> chosen = ArrayListMultimap.create();

  @AfterEach
  void stop() {
    loops.shutdownGracefully(0, 1, TimeUnit.SECONDS).syncUninterruptibly();
  }

  @Test
  void fillsOneLoopThenSpreadsEvenlyAndRefillsAfterCloses() {
    connect(BUSY_CONNECTIONS);
    assertThat(chosen.keySet()).hasSize(1);
    EventLoop first = chosen.keySet().iterator().next();

    connect(BUSY_CONNECTIONS + 200);
    assertThat(chosen.get(first)).hasSize(BUSY_CONNECTIONS + 100);

    chosen.removeAll(first).forEach(EmbeddedChannel::finishAndReleaseAll);
    connect(50);
    assertThat(chosen.get(first)).hasSize(50);
  }

  private void connect(int count) {
    for (int i = 0; i < count; i++) {
      EmbeddedChannel channel = new EmbeddedChannel();
      chosen.put(chooser.choose(loops, channel), channel);
    }
  }
}
