package multiverse.proxy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import multiverse.cluster.Roster;
import multiverse.link.LinkAcceptor;
import multiverse.messages.Endpoint;
import multiverse.messages.Member;
import multiverse.messages.Obedience;
import multiverse.messages.Order;
import multiverse.orders.OrderTaker;
import multiverse.runtime.Role;
import multiverse.runtime.RoleContext;

/** One member of the cluster, made of one shard for each event loop. */
public final class Proxy implements Role, OrderTaker {
  /** Lets login hear that this proxy is going, before its clients come asking for another. */
  private static final long NOTICE_MS = 100;

  /** Clients that all arrive in the same second would hold up the players on the other proxies. */
  private static final double DRAINED_PER_S = 200;

  private final RoleContext first;
  private final ProxyFigures figures;
  private final Roster roster;
  private final List<Shard> shards = new ArrayList<>();

  /** The heartbeat runs in the first context. */
  public Proxy(List<RoleContext> shardContexts, Endpoint advertised) {
    first = shardContexts.get(0);
    figures = new ProxyFigures(first.settings(), shardContexts.size(), advertised.getPort());
    roster =
        new Roster(
            first,
            Member.Kind.PROXY,
            member ->
                member
                    .setEndpoint(advertised)
                    .setPlayers(figures.getCurrentUsers())
                    .setMessages(figures.messageCount())
                    .setTickMs(figures.getTickTimeMs())
                    .setFlushIntervalMs(figures.getFlushIntervalMs()));
    ChatRate chatRate = new ChatRate();
    for (RoleContext context : shardContexts) {
      shards.add(
          new Shard(context, roster.id(), chatRate, figures, figures.shards.get(shards.size())));
    }
  }

  public List<LinkAcceptor> shards() {
    return List.copyOf(shards);
  }

  @Override
  public CompletableFuture<Void> start() {
    CompletableFuture<Void> shardsReady = onEachShard(Shard::start);
    first.loop().execute(() -> roster.start(this::passOnSocialRoles));
    first.loop().execute(() -> figures.capacity.start(first));
    return shardsReady.thenRunAsync(() -> roster.enter(Member.Phase.SERVING), first.loop());
  }

  @Override
  public CompletableFuture<Void> drain() {
    return giveNotice()
        .thenComposeAsync(
            unused ->
                roster.serving(Member.Kind.PROXY).isEmpty()
                    ? onEachShard(Shard::dismissAll)
                    : onEachShard(shard -> shard.dismissGradually(DRAINED_PER_S / shards.size())),
            first.loop());
  }

  @Override
  public CompletableFuture<Void> stop() {
    return giveNotice()
        .thenCompose(unused -> onEachShard(Shard::dismissAll))
        .thenRunAsync(() -> roster.enter(Member.Phase.STOPPED), first.loop());
  }

  @Override
  public CompletableFuture<Obedience> obey(Order order) {
    return OrderTaker.obeyAll(shards.stream().map(ShardOrders::new).toList(), order);
  }

  @Override
  public ProxyMXBean mbean() {
    return figures;
  }

  private CompletableFuture<Void> giveNotice() {
    CompletableFuture<Void> given = new CompletableFuture<>();
    first
        .loop()
        .execute(
            () -> {
              roster.enter(Member.Phase.DRAINING);
              first.loop().schedule(NOTICE_MS, () -> given.complete(null));
            });
    return given;
  }

  private void passOnSocialRoles() {
    List<Member> alive = roster.alive(Member.Kind.SOCIAL);
    List<Member> serving = roster.serving(Member.Kind.SOCIAL);
    shards.forEach(shard -> shard.loop().execute(() -> shard.social.onRoster(alive, serving)));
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
