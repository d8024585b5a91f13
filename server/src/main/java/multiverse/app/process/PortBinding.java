package multiverse.app.process;

import io.netty.channel.Channel;
import java.util.List;
import multiverse.edge.link.LinkAcceptor;
import multiverse.edge.transport.ChannelLink;
import multiverse.edge.transport.NettyLoop;
import multiverse.platform.role.Loop;

/**
 * Leads connections to a role. Ports are bound first, so that one in use fails the start at once.
 */
public final class PortBinding {
  private volatile List<LinkAcceptor> acceptors = List.of();

  void open(List<LinkAcceptor> acceptors) {
    this.acceptors = acceptors;
  }

  /**
   * Attaches the channel to the shard on its own loop, if there is one. Closes it if none is open.
   */
  @SuppressWarnings("FutureReturnValueIgnored")
  public void admit(Channel channel) {
    List<LinkAcceptor> open = acceptors;
    if (open.isEmpty()) {
      channel.close();
      return;
    }
    Loop own = new NettyLoop(channel.eventLoop());
    ChannelLink.attach(
        channel,
        open.stream().filter(shard -> shard.loop().equals(own)).findAny().orElse(open.get(0)));
  }
}
