package multiverse.ops.overview;

import com.google.protobuf.MessageLite;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import multiverse.cluster.membership.MemberIds;
import multiverse.cluster.messages.Census;
import multiverse.cluster.messages.CensusRequest;
import multiverse.cluster.messages.Topics;
import multiverse.cluster.territory.TerritoryWatch;
import multiverse.edge.link.Client;
import multiverse.edge.link.Handshakes;
import multiverse.edge.link.Link;
import multiverse.edge.link.LinkAcceptor;
import multiverse.edge.link.LinkHandler;
import multiverse.game.accounts.SignOutWatch;
import multiverse.game.accounts.TokenCheck;
import multiverse.game.accounts.TrustCheck;
import multiverse.game.instances.InstanceList;
import multiverse.game.instances.InstanceTable.Instance;
import multiverse.metrics.Metric;
import multiverse.platform.role.Loop;
import multiverse.platform.role.NamedCounters;
import multiverse.platform.role.RoleContext;
import multiverse.platform.role.RoleSettings;
import multiverse.protocol.FindEntities;
import multiverse.protocol.Observe;
import multiverse.protocol.Overview;
import multiverse.protocol.Population;
import multiverse.protocol.Reason;
import multiverse.protocol.Refusal;
import multiverse.wire.Frames;
import multiverse.wire.MessageType;
import multiverse.wire.Traffic;
import org.jspecify.annotations.Nullable;

/**
 * Serves observers. All of them share one census, which is taken only while one of them wants it,
 * and less often as the world fills up. Otherwise it only listens to heartbeats.
 */
public final class OverviewFeed implements LinkAcceptor {
  static final int MAX_OBSERVERS = 200;
  static final int MAX_LISTED_INSTANCES = 100;
  private static final int MAX_MESSAGES_PER_S = 20;
  private static final long TICK_MS = 100;
  private static final long REPORT_PERIOD_MS = 1000;
  private static final int CENSUS_ENTITIES_PER_S = 5000;

  /** After this long a census goes out without the world managers that have not answered. */
  private static final long CENSUS_TIMEOUT_MS = 2000;

  private final RoleContext context;
  private final TrustCheck trust;
  private final TokenCheck tokens;
  private final SignOutWatch signOuts;
  private final ClusterHealth health;
  private final InstanceList instances;
  private final TerritoryWatch territory = new TerritoryWatch();
  private final Set<Observer> connections = new LinkedHashSet<>();
  private final String replyTo;
  private final String worldName;
  private final long silenceTimeoutMs;
  private final long handshakeTimeoutMs;
  private final Handshakes handshakes;
  @Metric private final NamedCounters disconnectsByReason = new NamedCounters();
  @Metric private final AtomicInteger observers = new AtomicInteger();

  /** How often the world managers were asked to list their entities. */
  @Metric final AtomicLong censuses = new AtomicLong();

  private Loop.@Nullable Timer ticks;
  private long reportedMs;
  private @Nullable CensusResult openCensus;
  private @Nullable CensusResult latest;

  /** Starts listening to the bus. */
  public OverviewFeed(RoleContext context) {
    this.context = context;
    trust = new TrustCheck(context);
    tokens = new TokenCheck(context);
    signOuts = new SignOutWatch(context);
    health = new ClusterHealth(context, territory);
    instances = new InstanceList(context);
    replyTo = MemberIds.fresh(context);
    worldName = context.settings().get(RoleSettings.WORLD_NAME);
    silenceTimeoutMs = context.settings().get(RoleSettings.SILENCE_TIMEOUT_MS);
    handshakeTimeoutMs = context.settings().get(RoleSettings.HANDSHAKE_TIMEOUT_MS);
    handshakes = new Handshakes("the overview", context.settings());
    context
        .loop()
        .execute(
            () -> {
              territory.start(context.bus());
              health.start();
              instances.start();
              context.bus().subscribe(Topics.census(replyTo), this::onCensus);
            });
  }

  @Override
  public Loop loop() {
    return context.loop();
  }

  @Override
  public LinkHandler accept(Link link) {
    Observer observer =
        new Observer(
            new Client(
                link,
                new Traffic(),
                new Traffic(),
                disconnectsByReason,
                MAX_MESSAGES_PER_S,
                nowMs()));
    connections.add(observer);
    if (observer.permit.refusal() != null) {
      observer.client.dismiss(Reason.UNAVAILABLE, observer.permit.refusal());
    }
    if (ticks == null) {
      ticks = loop().every(TICK_MS, this::tick);
    }
    return observer;
  }

  private void tick() {
    if (nowMs() - reportedMs >= REPORT_PERIOD_MS) {
      reportedMs = nowMs();
      Overview overview = overview();
      connections.forEach(observer -> observer.report(overview));
    }
    CensusResult last = latest;
    if (openCensus != null) {
      if (nowMs() - openCensus.askedMs() > CENSUS_TIMEOUT_MS) {
        finishCensus(openCensus);
      }
    } else if (last != null && nowMs() - last.askedMs() < pauseAfterMs(last)) {
      connections.forEach(observer -> observer.answerSearch(last));
    } else if (connections.stream()
        .anyMatch(observer -> observer.wantsPopulation || observer.search != null)) {
      openCensus =
          new CensusResult(
              nowMs(), territory.current().managers().stream().map(MemberIds::nameOf).toList());
      censuses.incrementAndGet();
      context
          .bus()
          .publish(Topics.CENSUS_REQUESTS, CensusRequest.newBuilder().setReplyTo(replyTo).build());
    }
  }

  private void onCensus(Census chunk) {
    if (openCensus != null) {
      openCensus.add(chunk);
      if (openCensus.isComplete()) {
        finishCensus(openCensus);
      }
    }
  }

  private void finishCensus(CensusResult censusResult) {
    long earliestMs = censusResult.askedMs() - 2 * pauseAfterMs(censusResult);
    long sinceMs = latest == null ? earliestMs : Math.max(earliestMs, latest.askedMs());
    openCensus = null;
    latest = censusResult;
    connections.forEach(observer -> observer.answerSearch(censusResult));
    Map<Long, Population> byInstance = new HashMap<>();
    for (Observer observer : List.copyOf(connections)) {
      if (observer.wantsPopulation) {
        observer.offer(
            byInstance.computeIfAbsent(
                observer.instance,
                instance ->
                    PopulationMapper.map(censusResult, instance, territory.current(), sinceMs)));
      }
    }
  }

  private static long pauseAfterMs(CensusResult censusResult) {
    return Math.max(
        REPORT_PERIOD_MS, 1000L * censusResult.residents().size() / CENSUS_ENTITIES_PER_S);
  }

  private Overview overview() {
    Overview.Builder overview =
        Overview.newBuilder()
            .setWorldName(worldName)
            .setWorldTimeMs(nowMs())
            .setInstanceCount(instances.all().size());
    instances.all().stream()
        .limit(MAX_LISTED_INSTANCES)
        .forEach(
            instance ->
                overview.addInstancesBuilder().setId(instance.id()).setName(instance.name()));
    health.describe(overview);
    return overview.build();
  }

  /** Empty for one that is destroyed, or too new to be known here. */
  private String instanceName(long id) {
    Instance instance = instances.withId(id);
    return instance == null ? "" : instance.name();
  }

  private long nowMs() {
    return context.clock().nowMs();
  }

  private final class Observer implements LinkHandler {
    private final Client client;
    private final Handshakes.Permit permit;
    private long heardMs = nowMs();
    private boolean trusted;
    private boolean hasSentObserve;
    private Loop.@Nullable Timer signOutWatch;
    private boolean wantsPopulation;
    private long instance;
    private @Nullable FindEntities search;

    Observer(Client client) {
      this.client = client;
      permit = handshakes.enter(client.link().peer());
    }

    @Override
    public void onMessage(MessageLite message, int frameBytes) {
      heardMs = nowMs();
      if (!client.isWithinRate(message, frameBytes, heardMs)) {
        client.dismiss(Reason.TOO_FAST, "more than " + MAX_MESSAGES_PER_S + " messages a second");
      } else if (!hasSentObserve && client.asksForChallenge(message)) {
        client.send(client.newChallenge(context.random()));
      } else if (message instanceof Observe request) {
        if (trusted) {
          noteInterest(request);
        } else if (!hasSentObserve) {
          hasSentObserve = true;
          authenticate(request);
        }
      } else if (trusted && message instanceof FindEntities find) {
        search = find;
      } else {
        client.dismiss(
            Reason.BAD_REQUEST,
            MessageType.of(message)
                + " is not expected here: this is the overview, and OBSERVE comes first");
      }
    }

    @Override
    public void onBadFrame(String cause) {
      client.dismiss(Reason.BAD_FRAME, cause);
    }

    @Override
    public void onClosed() {
      client.close(Reason.LINK_LOST);
      connections.remove(this);
      permit.leave();
      if (signOutWatch != null) {
        signOutWatch.cancel();
      }
      if (trusted) {
        observers.decrementAndGet();
      }
      if (connections.isEmpty() && ticks != null) {
        ticks.cancel();
        ticks = null;
        openCensus = null;
      }
    }

    private void authenticate(Observe request) {
      if (request.getProtocolVersion() != Frames.PROTOCOL_VERSION) {
        client.dismiss(
            Reason.WRONG_VERSION, "the server speaks protocol version " + Frames.PROTOCOL_VERSION);
      } else {
        trust.check(
            client,
            request.getBotKey(),
            request.getBotKeyProof(),
            () -> {
              if (client.isOpen()) {
                admit(request);
              }
            },
            refusal -> authenticateOperator(request, refusal));
      }
    }

    private void authenticateOperator(Observe request, Refusal untrusted) {
      if (request.getToken().isEmpty()) {
        client.dismiss(
            untrusted.getReason(),
            "the overview shows everything, and is for operators and trusted bots: "
                + untrusted.getText());
      } else {
        tokens.checkOperator(
            request.getToken(),
            signedIn -> {
              if (client.isOpen()) {
                signOutWatch =
                    signOuts.watch(signedIn, cause -> client.dismiss(Reason.KICKED, cause));
                admit(request);
              }
            },
            refusal -> client.dismiss(refusal.getReason(), refusal.getText()));
      }
    }

    private void admit(Observe request) {
      if (observers.get() >= MAX_OBSERVERS) {
        client.dismiss(
            Reason.UNAVAILABLE, "the overview has its limit of " + MAX_OBSERVERS + " observers");
      } else {
        trusted = true;
        noteInterest(request);
        permit.leave();
        observers.incrementAndGet();
        client.send(overview());
      }
    }

    private void noteInterest(Observe request) {
      wantsPopulation = request.getPopulation();
      instance = request.getInstance();
    }

    void report(Overview overview) {
      if (nowMs() - heardMs > silenceTimeoutMs) {
        client.dismiss(
            Reason.SILENCE,
            "nothing was heard from this page for " + silenceTimeoutMs / 1000.0 + " s");
      } else if (trusted) {
        offer(
            instances.wasDestroyed(instance)
                ? overview.toBuilder().setClosedInstance(instance).build()
                : overview);
      } else if (nowMs() - heardMs > handshakeTimeoutMs) {
        client.dismiss(Reason.HANDSHAKE_TIMEOUT, "OBSERVE did not come in time");
      }
    }

    /** A slow reader misses reports, rather than building up a queue of them. */
    void offer(MessageLite report) {
      if (client.link().backlogBytes() == 0) {
        client.send(report);
      }
    }

    void answerSearch(CensusResult censusResult) {
      if (search != null && client.link().backlogBytes() == 0) {
        client.send(censusResult.find(search, instance, OverviewFeed.this::instanceName));
        search = null;
      }
    }
  }
}
