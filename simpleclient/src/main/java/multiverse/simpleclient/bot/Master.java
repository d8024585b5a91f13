package multiverse.simpleclient.bot;

import java.net.InetSocketAddress;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Where bots with passwords sign in.
 *
 * @param addresses bots share these out, and go on to the next when one fails
 * @param worldId empty for the master's only world
 * @param loginAddress turns an address that the master names, which is unresolved, into the one to
 *     connect to
 */
public record Master(
    List<InetSocketAddress> addresses,
    String worldId,
    UnaryOperator<InetSocketAddress> loginAddress) {

  /** The master inside that login process. */
  public static Master at(InetSocketAddress address) {
    return new Master(
        List.of(address),
        "",
        named -> new InetSocketAddress(named.getHostString(), named.getPort()));
  }
}
