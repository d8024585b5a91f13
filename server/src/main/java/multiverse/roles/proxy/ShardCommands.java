package multiverse.roles.proxy;

import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;
import multiverse.cluster.admin.AdminCommandTarget;
import multiverse.cluster.messages.AdminCommand;
import multiverse.cluster.messages.AdminReply;
import multiverse.cluster.messages.ScriptState;
import multiverse.cluster.messages.ScriptStates;
import multiverse.edge.link.Link;
import multiverse.geometry.Point;
import multiverse.platform.role.RoleContext;
import multiverse.protocol.Appearance;
import multiverse.protocol.Chat;
import multiverse.protocol.Reason;
import multiverse.roles.proxy.relay.MuteWatch;
import multiverse.wire.Traffic;

/** What an operator may ask of a shard's clients. */
record ShardCommands(
    RoleContext context, ShardMetrics metrics, MuteWatch mutes, Supplier<List<Connection>> admitted)
    implements AdminCommandTarget {
  private static final int SERVER_CHANNEL = 2;

  @Override
  public CompletableFuture<AdminReply> execute(AdminCommand command) {
    if (command.hasRefreshMutes()) {
      return CompletableFuture.completedFuture(mutes)
          .thenComposeAsync(MuteWatch::refresh, context.loop())
          .thenApply(unused -> AdminReply.getDefaultInstance());
    }
    return CompletableFuture.supplyAsync(() -> carryOut(command), context.loop());
  }

  private AdminReply carryOut(AdminCommand command) {
    return switch (command.getBodyCase()) {
      case STATS -> stats();
      case WHO -> {
        String part = command.getWho().toLowerCase(Locale.ROOT);
        yield describe(players(who -> who.getName().toLowerCase(Locale.ROOT).contains(part)));
      }
      case FIND -> find(command.getFind());
      case INSPECT -> inspect(command.getInspect());
      case KICK -> kick(command.getKick());
      case SAY -> say(command.getSay());
      default -> AdminReply.getDefaultInstance();
    };
  }

  private AdminReply stats() {
    AdminReply.Clients.Builder clients =
        AdminReply.Clients.newBuilder()
            .setSent(flow(metrics.sent))
            .setReceived(flow(metrics.received));
    for (Connection connection : admitted.get()) {
      String transport = transportOf(connection.client.link());
      clients.putByTransport(transport, clients.getByTransportOrDefault(transport, 0) + 1);
    }
    return AdminReply.newBuilder().addClients(clients).build();
  }

  private AdminReply find(AdminCommand.Find find) {
    return describe(
        players(
            who ->
                find.getOidsList().contains(who.getOid())
                    || find.getNamesList().stream().anyMatch(who.getName()::equalsIgnoreCase)));
  }

  private AdminReply inspect(long oid) {
    AdminReply.Builder reply = AdminReply.newBuilder();
    for (Connection connection : players(who -> who.getOid() == oid)) {
      ScriptState scriptState = ((Player) connection.state()).scriptState();
      reply.addPlayers(
          describe(connection).toBuilder().putAllProperties(ScriptStates.allValues(scriptState)));
    }
    return reply.build();
  }

  private AdminReply kick(AdminCommand.Kick kick) {
    List<Connection> found = players(who -> who.getOid() == kick.getOid());
    AdminReply kicked = describe(found);
    String text =
        "an operator has kicked you" + (kick.getReason().isEmpty() ? "" : ": " + kick.getReason());
    found.forEach(connection -> connection.dismiss(Reason.KICKED, text));
    return kicked;
  }

  private AdminReply say(String text) {
    Chat line = Chat.newBuilder().setChannel(SERVER_CHANNEL).setText(text).build();
    List<Connection> audience = admitted.get();
    audience.forEach(connection -> connection.client.send(line));
    return AdminReply.newBuilder().addCounts(audience.size()).build();
  }

  private List<Connection> players(Predicate<Appearance> wanted) {
    return admitted.get().stream()
        .filter(
            connection ->
                connection.state() instanceof Player player && wanted.test(player.appearance()))
        .toList();
  }

  private AdminReply describe(List<Connection> players) {
    return AdminReply.newBuilder()
        .addCounts(players.size())
        .addAllPlayers(players.stream().limit(MAX_PLAYERS).map(this::describe).toList())
        .build();
  }

  private AdminReply.Player describe(Connection connection) {
    Player player = (Player) connection.state();
    long nowMs = context.clock().nowMs();
    Point at = player.positionAt(nowMs);
    return AdminReply.Player.newBuilder()
        .setOid(player.appearance().getOid())
        .setName(player.appearance().getName())
        .setProxy(context.name())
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

  private static AdminReply.Flow flow(Traffic traffic) {
    return AdminReply.Flow.newBuilder()
        .setPackets(traffic.packets())
        .setPayloadBytes(traffic.frameBytes())
        .setOverheadBytes(traffic.headerBytes())
        .build();
  }
}
