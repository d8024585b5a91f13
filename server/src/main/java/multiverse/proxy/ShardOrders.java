package multiverse.proxy;

import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import multiverse.geometry.Point;
import multiverse.link.Link;
import multiverse.messages.Obedience;
import multiverse.messages.Order;
import multiverse.orders.OrderTaker;
import multiverse.protocol.Appearance;
import multiverse.protocol.Chat;
import multiverse.protocol.Reason;
import multiverse.wire.Traffic;

/** What an operator may ask of a shard's clients. */
record ShardOrders(Shard shard) implements OrderTaker {
  private static final int SERVER_CHANNEL = 2;

  @Override
  public CompletableFuture<Obedience> obey(Order order) {
    return CompletableFuture.supplyAsync(() -> carryOut(order), shard.loop());
  }

  private Obedience carryOut(Order order) {
    return switch (order.getBodyCase()) {
      case STATS -> stats();
      case WHO -> {
        String part = order.getWho().toLowerCase(Locale.ROOT);
        yield describe(players(who -> who.getName().toLowerCase(Locale.ROOT).contains(part)));
      }
      case FIND -> find(order.getFind());
      case KICK -> kick(order.getKick());
      case SAY -> say(order.getSay());
      default -> Obedience.getDefaultInstance();
    };
  }

  private Obedience stats() {
    Obedience.Clients.Builder clients =
        Obedience.Clients.newBuilder()
            .setSent(flow(shard.figures.sent))
            .setReceived(flow(shard.figures.received));
    for (Connection connection : shard.admitted()) {
      String transport = transportOf(connection.client.link());
      clients.putByTransport(transport, clients.getByTransportOrDefault(transport, 0) + 1);
    }
    return Obedience.newBuilder().addClients(clients).build();
  }

  private Obedience find(Order.Find find) {
    return describe(
        players(
            who ->
                find.getOidsList().contains(who.getOid())
                    || find.getNamesList().stream().anyMatch(who.getName()::equalsIgnoreCase)));
  }

  private Obedience kick(Order.Kick kick) {
    List<Connection> found = players(who -> who.getOid() == kick.getOid());
    Obedience kicked = describe(found);
    String text =
        "an operator has kicked you" + (kick.getReason().isEmpty() ? "" : ": " + kick.getReason());
    found.forEach(connection -> connection.dismiss(Reason.KICKED, text));
    return kicked;
  }

  private Obedience say(String text) {
    Chat line = Chat.newBuilder().setChannel(SERVER_CHANNEL).setText(text).build();
    List<Connection> audience = shard.admitted();
    audience.forEach(connection -> connection.client.send(line));
    return Obedience.newBuilder().addCounts(audience.size()).build();
  }

  private List<Connection> players(Predicate<Appearance> wanted) {
    return shard.admitted().stream()
        .filter(
            connection ->
                connection.stage() instanceof Player player && wanted.test(player.appearance()))
        .toList();
  }

  private Obedience describe(List<Connection> players) {
    return Obedience.newBuilder()
        .addCounts(players.size())
        .addAllPlayers(players.stream().limit(MAX_PLAYERS).map(this::describe).toList())
        .build();
  }

  private Obedience.Player describe(Connection connection) {
    Player player = (Player) connection.stage();
    long nowMs = shard.context.clock().nowMs();
    Point at = player.positionAt(nowMs);
    return Obedience.Player.newBuilder()
        .setOid(player.appearance().getOid())
        .setName(player.appearance().getName())
        .setProxy(shard.context.name())
        .setTransport(transportOf(connection.client.link()))
        .setAddress(connection.client.link().peer().getHostAddress())
        .setInstance(player.instance())
        .setX(at.x())
        .setZ(at.z())
        .setOnlineMs(nowMs - connection.openedMs)
        .build();
  }

  private static String transportOf(Link link) {
    return link.transport().name().toLowerCase(Locale.ROOT);
  }

  private static Obedience.Flow flow(Traffic traffic) {
    return Obedience.Flow.newBuilder()
        .setPackets(traffic.packets())
        .setPayloadBytes(traffic.frameBytes())
        .setOverheadBytes(traffic.headerBytes())
        .build();
  }
}
