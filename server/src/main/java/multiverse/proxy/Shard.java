package multiverse.proxy;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import multiverse.accounts.SignOutWatch;
import multiverse.accounts.TokenCheck;
import multiverse.accounts.TrustCheck;
import multiverse.cluster.TerritoryWatch;
import multiverse.control.Controller;
import multiverse.link.Client;
import multiverse.link.Handshakes;
import multiverse.link.Link;
import multiverse.link.LinkAcceptor;
import multiverse.link.LinkHandler;
import multiverse.perception.Scene;
import multiverse.protocol.Reason;
import multiverse.replica.BlockFeed;
import multiverse.runtime.Loop;
import multiverse.runtime.RoleContext;

/** One event loop's part of a proxy: its own clients, and its own copy of the world around them. */
final class Shard implements LinkAcceptor {
  private static final long SWEEP_MS = 500;

  /** How long a stopping shard waits for the world to acknowledge its players' last input. */
  private static final long LAST_INPUT_WAIT_MS = 2000;

  private static final long POLL_MS = 20;
  private static final long DISMISSAL_STEP_MS = 100;

  /** Half the default drain timeout. */
  private static final double LONGEST_DISMISSAL_S = 10;

  final RoleContext context;
  final ProxyRules rules;
  final ProxyFigures proxyFigures;
  final ChatRate chatRate;
  final TokenCheck tokens;
  final TrustCheck trust;
  final SignOutWatch signOuts;
  final SessionRenewal renewal;
  final Controller controller;
  final Flusher flusher;
  final MapCache map;
  final CensusRelay census;
  final SocialRelay social;
  final ShardFigures figures;

  private final TerritoryWatch territory = new TerritoryWatch();
  private final Set<Connection> connections = new LinkedHashSet<>();
  private final Scene scene;
  private final BlockFeed feed;
  private boolean closing;

  Shard(
      RoleContext context,
      String memberId,
      ChatRate chatRate,
      ProxyFigures proxyFigures,
      ShardFigures figures) {
    this.chatRate = chatRate;
    this.context = context;
    this.proxyFigures = proxyFigures;
    this.figures = figures;
    rules = ProxyRules.of(context);
    tokens = new TokenCheck(context);
    trust = new TrustCheck(context);
    signOuts = new SignOutWatch(context);
    renewal = new SessionRenewal(context);
    controller = new Controller(context, memberId, territory);
    map = new MapCache(context);
    census = new CensusRelay(context, territory);
    String address = memberId + "-" + proxyFigures.shards.indexOf(figures);
    social = new SocialRelay(context, memberId, address, proxyFigures.refusals);
    feed = new BlockFeed(context, territory);
    scene = new Scene(feed);
    flusher = new Flusher(context, scene, proxyFigures, figures);
  }

  CompletableFuture<Void> start() {
    CompletableFuture<Void> ready = new CompletableFuture<>();
    territory.start(context.bus());
    territory.onChange(() -> ready.complete(null));
    controller.start();
    feed.start(scene);
    map.start();
    social.start();
    renewal.start();
    new OutageWatch(
            context,
            territory,
            outage -> connections.forEach(connection -> connection.tellIfAdmitted(outage)))
        .start();
    context.loop().every(SWEEP_MS, this::sweep);
    return ready;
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
            figures.sent,
            figures.received,
            proxyFigures.disconnects,
            rules.messagesPerS(),
            context.clock().nowMs());
    Handshakes.Place place = proxyFigures.handshakes.enter(link.peer());
    Connection connection = new Connection(this, client, place);
    connections.add(connection);
    if (closing) {
      connection.dismiss(Reason.SHUTDOWN, "the proxy is stopping");
    } else if (place.refusal() != null) {
      connection.dismiss(Reason.UNAVAILABLE, place.refusal());
    }
    return connection;
  }

  /** Players and spectators. */
  List<Connection> admitted() {
    return connections.stream().filter(connection -> connection.stage().isAdmitted()).toList();
  }

  void forget(Connection connection) {
    connections.remove(connection);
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
    chatRate.forgetEarned(nowMs);
    scene.tidy(flusher.viewers());
    feed.announceAttention();
    figures.sessions = controller.size();
    figures.waiting = controller.waitingCount();
    figures.entities = scene.entityCount();
    figures.handles = scene.handleCount();
    figures.watchedBlocks = feed.watchedCount();
    figures.gaps = feed.gaps();
  }
}
