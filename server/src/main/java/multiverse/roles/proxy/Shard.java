package multiverse.roles.proxy;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import multiverse.cluster.messages.Member;
import multiverse.cluster.ownership.Controller;
import multiverse.cluster.replication.BlockFeed;
import multiverse.cluster.territory.TerritoryWatch;
import multiverse.edge.link.Client;
import multiverse.edge.link.Handshakes;
import multiverse.edge.link.Link;
import multiverse.edge.link.LinkAcceptor;
import multiverse.edge.link.LinkHandler;
import multiverse.game.accounts.TokenCheck;
import multiverse.game.accounts.TrustCheck;
import multiverse.platform.role.Loop;
import multiverse.platform.role.RoleContext;
import multiverse.platform.role.RoleSettings;
import multiverse.protocol.Reason;
import multiverse.roles.proxy.limits.ProxyLimits;
import multiverse.roles.proxy.relay.CensusRelay;
import multiverse.roles.proxy.relay.FootprintRelay;
import multiverse.roles.proxy.relay.MapCache;
import multiverse.roles.proxy.relay.MuteWatch;
import multiverse.roles.proxy.relay.OutageWatch;
import multiverse.roles.proxy.relay.SessionRenewal;
import multiverse.roles.proxy.relay.SocialRelay;
import multiverse.roles.proxy.view.Scene;

/** One event loop's part of a proxy: its own clients, and its own copy of the world around them. */
final class Shard implements LinkAcceptor {
  private static final long SWEEP_MS = 500;

  /** How long a stopping shard waits for the world to acknowledge its players' last input. */
  private static final long LAST_INPUT_WAIT_MS = 2000;

  private static final long POLL_MS = 20;
  private static final long DISMISSAL_STEP_MS = 100;

  /** Half the default drain timeout. */
  private static final double LONGEST_DISMISSAL_S = 10;

  private final RoleContext context;
  private final ProxyConfig config;
  private final ProxyLimits limits;
  private final ProxyMetrics proxyMetrics;
  private final ShardMetrics metrics;
  private final TerritoryWatch territory = new TerritoryWatch();
  private final Set<Connection> connections = new LinkedHashSet<>();
  private final SessionRenewal renewal;
  private final Controller controller;
  private final MapCache map;
  private final MuteWatch mutes;
  private final SocialRelay social;
  private final BlockFeed feed;
  private final Scene scene;
  private final Flusher flusher;
  private final Handshake.Services forHandshakes;
  private boolean closing;

  Shard(
      RoleContext context,
      String memberId,
      int index,
      ProxyLimits limits,
      ProxyMetrics proxyMetrics) {
    this.context = context;
    this.limits = limits;
    this.proxyMetrics = proxyMetrics;
    metrics = proxyMetrics.shards.get(index);
    config = ProxyConfig.of(context);
    renewal = new SessionRenewal(context);
    controller = new Controller(context, memberId, territory);
    map = new MapCache(context, territory, memberId + "-" + index);
    mutes = new MuteWatch(context, this::onMutesChange);
    social = new SocialRelay(context, memberId, memberId + "-" + index, proxyMetrics.refusals);
    feed = new BlockFeed(context, territory);
    scene = new Scene(feed, context.clock());
    FlushPace pace =
        new FlushPace(
            new FlushInterval(
                proxyMetrics.users::get, context.settings().get(RoleSettings.FLUSH_INTERVAL_MS)),
            controller::answerDelayMs,
            () -> proxyMetrics.longestLateWaitMsBesides(metrics));
    flusher = new Flusher(context, scene, limits, pace, metrics);
    CensusRelay census = new CensusRelay(context, territory);
    Player.Services forPlayers =
        new Player.Services(
            context, config, proxyMetrics, limits, mutes, controller, flusher, social, census);
    Admission admission = new Admission(forPlayers, limits.capacity, renewal);
    forHandshakes =
        new Handshake.Services(
            context, new TrustCheck(context), new TokenCheck(context), admission);
  }

  CompletableFuture<Void> start() {
    CompletableFuture<Void> ready = new CompletableFuture<>();
    territory.start(context.bus());
    territory.onChange(() -> ready.complete(null));
    controller.start();
    feed.start(scene);
    map.start();
    new FootprintRelay(context, this::admitted).start();
    social.start();
    renewal.start();
    mutes.start();
    new OutageWatch(
            context,
            territory,
            outage -> connections.forEach(connection -> connection.tellIfAdmitted(outage)))
        .start();
    context.loop().every(SWEEP_MS, this::sweep);
    return CompletableFuture.allOf(ready, mutes.loaded);
  }

  /** Sends every client to another proxy. Their players stand still until they arrive there. */
  CompletableFuture<Void> dismissAll() {
    return dismissInBatches(Integer.MAX_VALUE);
  }

  /** As {@link #dismissAll}, at this rate, or faster if there are too many for it. */
  CompletableFuture<Void> dismissGradually(double clientsPerS) {
    double neededPerS = Math.max(clientsPerS, connections.size() / LONGEST_DISMISSAL_S);
    return dismissInBatches((int) Math.ceil(neededPerS * DISMISSAL_STEP_MS / 1000));
  }

  @Override
  public Loop loop() {
    return context.loop();
  }

  @Override
  public LinkHandler accept(Link link) {
    Client client =
        new Client(
            link,
            metrics.sent,
            metrics.received,
            proxyMetrics.disconnects,
            config.messagesPerS(),
            context.clock().nowMs());
    Handshakes.Permit permit = limits.handshakes.enter(link.peer());
    Connection connection =
        new Connection(
            context,
            config,
            limits,
            map,
            proxyMetrics.refusals,
            client,
            opened -> new Handshake(forHandshakes, opened, permit));
    connections.add(connection);
    connection.whenClosed(() -> connections.remove(connection));
    if (closing) {
      connection.dismiss(Reason.SHUTDOWN, "the proxy is stopping");
    } else if (permit.refusal() != null) {
      connection.dismiss(Reason.UNAVAILABLE, permit.refusal());
    }
    return connection;
  }

  ShardCommands commands() {
    return new ShardCommands(context, metrics, mutes, this::admitted);
  }

  void onSocialRoles(List<Member> alive, List<Member> serving) {
    social.onMembership(alive, serving);
  }

  void offerTransfers(TransferRound round) {
    // A copy, since a send may end a connection.
    List.copyOf(connections).forEach(connection -> connection.offerTransfer(round));
  }

  private void onMutesChange() {
    for (Connection connection : List.copyOf(connections)) {
      if (connection.state() instanceof Player player) {
        player.onMutesChange();
      }
    }
  }

  /** Players and spectators. */
  private List<Connection> admitted() {
    return connections.stream().filter(connection -> connection.state().isAdmitted()).toList();
  }

  private CompletableFuture<Void> dismissInBatches(int batchSize) {
    closing = true;
    CompletableFuture<Void> done = new CompletableFuture<>();
    dismissBatch(batchSize, done);
    return done;
  }

  private void dismissBatch(int batchSize, CompletableFuture<Void> done) {
    List<Connection> batch = connections.stream().limit(batchSize).toList();
    batch.forEach(connection -> connection.dismiss(Reason.SHUTDOWN, "the proxy is stopping"));
    if (batch.size() == batchSize) {
      context.loop().schedule(DISMISSAL_STEP_MS, () -> dismissBatch(batchSize, done));
    } else {
      awaitAcknowledgements(done, context.clock().nowMs() + LAST_INPUT_WAIT_MS);
    }
  }

  private void awaitAcknowledgements(CompletableFuture<Void> done, long deadlineMs) {
    if (controller.waitingCount() == 0 || context.clock().nowMs() >= deadlineMs) {
      done.complete(null);
    } else {
      context.loop().schedule(POLL_MS, () -> awaitAcknowledgements(done, deadlineMs));
    }
  }

  private void sweep() {
    long nowMs = context.clock().nowMs();
    connections.stream()
        .filter(connection -> connection.isOverdue(nowMs))
        .toList()
        .forEach(connection -> connection.timeOut(nowMs));
    limits.nearbyChatRate.forgetEarned(nowMs);
    limits.socialChatRate.forgetEarned(nowMs);
    scene.tidy(flusher.awakeViewers());
    feed.announceAttention();
    metrics.answerDelayMs = controller.answerDelayMs();
    metrics.sessions = controller.size();
    metrics.waiting = controller.waitingCount();
    metrics.entities = scene.entityCount();
    metrics.handles = scene.handleCount();
    metrics.watchedBlocks = feed.watchedCount();
    metrics.gaps = feed.gaps();
  }
}
