package multiverse.roles.login;

import com.google.protobuf.ByteString;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import multiverse.cluster.membership.Membership;
import multiverse.cluster.messages.ChangesHint;
import multiverse.cluster.messages.DeletionHint;
import multiverse.cluster.messages.Endpoint;
import multiverse.cluster.messages.Member;
import multiverse.cluster.messages.Topics;
import multiverse.edge.link.Link;
import multiverse.edge.link.LinkAcceptor;
import multiverse.edge.link.LinkHandler;
import multiverse.game.accounts.Hashers;
import multiverse.game.accounts.OidcProvider;
import multiverse.game.accounts.TokenCheck;
import multiverse.game.accounts.TrustCheck;
import multiverse.game.accounts.WorldList;
import multiverse.platform.role.Loop;
import multiverse.platform.role.Role;
import multiverse.platform.role.RoleContext;
import multiverse.platform.role.RoleSettings;
import multiverse.platform.text.CharacterNames;
import multiverse.protocol.Ticket;
import multiverse.protocol.WorldAccess;
import org.jspecify.annotations.Nullable;

/** Takes login connections. It keeps nothing between them, so any number can share a world. */
public final class LoginRole implements Role, LinkAcceptor {
  private static final int SECRET_BYTES = 16;
  private static final List<Long> DELETION_HINT_DELAYS_MS = List.of(0L, 500L, 3000L);

  final FiguresRelay serverFigures;
  final LoginContext loginContext;
  final TrustCheck trust;
  final TokenCheck tokens;
  final ProxyChooser proxies;
  final LoginDelay delay;
  final CreationRequests creations;
  final SignOutReceiver signOuts;

  private final RoleContext context;
  private final Membership membership;
  private final CompletableFuture<Void> ready = new CompletableFuture<>();
  private final long ticketLifetimeMs;

  /** Masters send clients to the {@code advertised} endpoint. */
  public LoginRole(
      RoleContext context, Hashers hashers, @Nullable OidcProvider provider, Endpoint advertised) {
    this.context = context;
    membership =
        new Membership(context, Member.Kind.LOGIN, member -> member.setEndpoint(advertised));
    proxies = new ProxyChooser(context, membership);
    serverFigures = new FiguresRelay(context);
    creations = new CreationRequests(context, membership);
    trust = new TrustCheck(context);
    tokens = new TokenCheck(context);
    CharacterNames.load();
    loginContext =
        LoginContext.of(
            "login",
            context,
            new MasterService(
                context, hashers, provider, this::ownWorld, false, this::announceDeletion));
    delay = new LoginDelay(context, proxies, loginContext.metrics());
    signOuts = new SignOutReceiver(context, this::announceDeletion);
    ticketLifetimeMs = context.settings().get(RoleSettings.TICKET_LIFETIME_MS);
  }

  @Override
  public CompletableFuture<Void> start() {
    context.loop().execute(serverFigures::start);
    context.loop().execute(proxies::start);
    context.loop().execute(creations::start);
    context.loop().execute(loginContext.master()::start);
    context
        .loop()
        .execute(
            () ->
                membership.start(
                    () -> {
                      if (membership.phase() == Member.Phase.STARTING && outage() == null) {
                        membership.enter(Member.Phase.SERVING);
                        ready.complete(null);
                      }
                    }));
    return ready;
  }

  @Override
  public CompletableFuture<Void> stop() {
    return CompletableFuture.runAsync(() -> membership.enter(Member.Phase.STOPPED), context.loop());
  }

  @Override
  public Object mbean() {
    return loginContext.metrics();
  }

  public MasterMetrics masterMbean() {
    return loginContext.master().metrics;
  }

  @Override
  public Loop loop() {
    return context.loop();
  }

  @Override
  public LinkHandler accept(Link link) {
    return new LoginHandler(this, link);
  }

  /** Why nobody can enter the world now, or null. */
  @Nullable String outage() {
    if (membership.phase() == Member.Phase.STOPPED) {
      return "the server is stopping";
    }
    if (!membership.isBusUp()) {
      return "the message bus is down";
    }
    if (membership.serving(Member.Kind.PROXY).isEmpty()) {
      return "no proxy is running";
    }
    return membership.serving(Member.Kind.WORLD_MANAGER).isEmpty()
        ? "no world manager is running"
        : null;
  }

  /** The ticket is good only once it is stored. */
  Ticket draftTicket(long oid, Member proxy) {
    return Ticket.newBuilder()
        .setOid(oid)
        .setSecret(secret())
        .setResumeToken(secret())
        .setProxyName(proxy.getName())
        .setProxyHost(proxy.getEndpoint().getHost())
        .setProxyPort(proxy.getEndpoint().getPort())
        .setProxyWebPort(proxy.getEndpoint().getWebPort())
        .setProxyQuicPort(proxy.getEndpoint().getQuicPort())
        .setProxyClassicPort(proxy.getEndpoint().getClassicPort())
        .build();
  }

  /** It is said again for a proxy that missed it, or that was still letting the character in. */
  void announceDeletion(long oid) {
    context.bus().publish(Topics.SOCIAL_CHANGES, ChangesHint.getDefaultInstance());
    DeletionHint hint = DeletionHint.newBuilder().setOid(oid).build();
    for (long delayMs : DELETION_HINT_DELAYS_MS) {
      context.loop().schedule(delayMs, () -> context.bus().publish(Topics.DELETIONS, hint));
    }
  }

  long ticketExpiryMs() {
    return context.clock().nowMs() + ticketLifetimeMs;
  }

  private WorldList ownWorld() {
    return WorldList.of(
        context.settings().get(RoleSettings.WORLD_NAME),
        membership.serving(Member.Kind.LOGIN).stream()
            .map(Member::getEndpoint)
            .map(
                endpoint ->
                    WorldAccess.Login.newBuilder()
                        .setHost(endpoint.getHost())
                        .setPort(endpoint.getPort())
                        .setWebPort(endpoint.getWebPort())
                        .build())
            .toList());
  }

  private ByteString secret() {
    byte[] bytes = new byte[SECRET_BYTES];
    context.random().nextBytes(bytes);
    return ByteString.copyFrom(bytes);
  }
}
