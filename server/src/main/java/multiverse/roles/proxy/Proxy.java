package multiverse.roles.proxy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import multiverse.cluster.admin.AdminCommandTarget;
import multiverse.cluster.membership.Membership;
import multiverse.cluster.messages.AdminCommand;
import multiverse.cluster.messages.AdminReply;
import multiverse.cluster.messages.Endpoint;
import multiverse.cluster.messages.Member;
import multiverse.cluster.messages.ProxyProbe;
import multiverse.cluster.messages.Topics;
import multiverse.edge.link.LinkAcceptor;
import multiverse.platform.role.Role;
import multiverse.platform.role.RoleContext;
import multiverse.roles.proxy.limits.ProxyLimits;

/** One member of the cluster, made of one shard for each event loop. */
public final class Proxy implements Role, AdminCommandTarget {
  /** Lets login hear that this proxy is going, before its clients come asking for another. */
  private static final long NOTICE_MS = 100;

  /** Clients that all arrive in the same second would hold up the players on the other proxies. */
  private static final double DRAINED_PER_S = 200;

  private final RoleContext first;
  private final ProxyLimits limits;
  private final ProxyMetrics metrics;
  private final ProxyBean bean;
  private final Membership membership;
  private final List<Shard> shards = new ArrayList<>();

  /** The heartbeat runs in the first context. */
  public Proxy(List<RoleContext> shardContexts, Endpoint advertised) {
    first = shardContexts.get(0);
    limits = new ProxyLimits(first.settings());
    metrics = new ProxyMetrics(shardContexts.size());
    bean = new ProxyBean(metrics, limits, advertised.getPort());
    membership =
        new Membership(
            first,
            Member.Kind.PROXY,
            member ->
                member
                    .setEndpoint(advertised)
                    .setPlayers(bean.getCurrentUsers())
                    .setFreePlaces(limits.capacity.freePlaces())
                    .setMessages(bean.messageCount())
                    .setTickMs(bean.getTickTimeMs())
                    .setFlushIntervalMs(bean.getFlushIntervalMs()));
    for (RoleContext context : shardContexts) {
      shards.add(new Shard(context, membership.id(), shards.size(), limits, metrics));
    }
  }

  public List<LinkAcceptor> shards() {
    return List.copyOf(shards);
  }

  @Override
  public CompletableFuture<Void> start() {
    CompletableFuture<Void> shardsReady = onEachShard(Shard::start);
    first.loop().execute(() -> membership.start(this::passOnSocialRoles));
    first.loop().execute(() -> limits.capacity.start(first));
    first.loop().execute(() -> first.loop().every(TransferRound.PERIOD_MS, this::evenOutShares));
    first.loop().execute(() -> first.bus().subscribe(Topics.PROXY_PROBES, this::answer));
    return shardsReady.thenRunAsync(() -> membership.enter(Member.Phase.SERVING), first.loop());
  }

  @Override
  public CompletableFuture<Void> drain() {
    return giveNotice()
        .thenComposeAsync(
            unused ->
                membership.serving(Member.Kind.PROXY).isEmpty()
                    ? onEachShard(Shard::dismissAll)
                    : onEachShard(shard -> shard.dismissGradually(DRAINED_PER_S / shards.size())),
            first.loop());
  }

  @Override
  public CompletableFuture<Void> stop() {
    return giveNotice()
        .thenCompose(unused -> onEachShard(Shard::dismissAll))
        .thenRunAsync(() -> membership.enter(Member.Phase.STOPPED), first.loop());
  }

  @Override
  public CompletableFuture<AdminReply> execute(AdminCommand command) {
    return AdminCommandTarget.executeAll(shards.stream().map(Shard::commands).toList(), command);
  }

  @Override
  public ProxyMXBean mbean() {
    return bean;
  }

  private CompletableFuture<Void> giveNotice() {
    CompletableFuture<Void> given = new CompletableFuture<>();
    first
        .loop()
        .execute(
            () -> {
              membership.enter(Member.Phase.DRAINING);
              first.loop().schedule(NOTICE_MS, () -> given.complete(null));
            });
    return given;
  }

  private void answer(ProxyProbe probe) {
    if (membership.phase() == Member.Phase.SERVING) {
      first
          .bus()
          .publish(
              Topics.probeAnswers(probe.getAsker()),
              probe.toBuilder()
                  .setProxy(membership.id())
                  .setWorldAnswerDelayMs(metrics.worldAnswerDelayMs())
                  .build());
    }
  }

  private void evenOutShares() {
    // A drain keeps the others busy enough.
    if (membership.isBusUp()
        && membership.alive(Member.Kind.PROXY).stream()
            .noneMatch(proxy -> proxy.getPhase() == Member.Phase.DRAINING)) {
      TransferRound.among(membership.serving(Member.Kind.PROXY), membership.id())
          .ifPresent(
              round ->
                  shards.forEach(shard -> shard.loop().execute(() -> shard.offerTransfers(round))));
    }
  }

  private void passOnSocialRoles() {
    List<Member> alive = membership.alive(Member.Kind.SOCIAL);
    List<Member> serving = membership.serving(Member.Kind.SOCIAL);
    shards.forEach(shard -> shard.loop().execute(() -> shard.onSocialRoles(alive, serving)));
  }

  private CompletableFuture<Void> onEachShard(Function<Shard, CompletableFuture<Void>> step) {
    return CompletableFuture.allOf(
        shards.stream()
            .map(
                shard ->
                    CompletableFuture.completedFuture(shard).thenComposeAsync(step, shard.loop()))
            .toArray(CompletableFuture<?>[]::new));
  }
}
