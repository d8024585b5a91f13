package multiverse.login;

import com.google.protobuf.ByteString;
import java.util.concurrent.CompletableFuture;
import multiverse.cluster.MemberIds;
import multiverse.cluster.Roster;
import multiverse.link.Client;
import multiverse.link.Handshakes;
import multiverse.link.Link;
import multiverse.link.LinkAcceptor;
import multiverse.link.LinkHandler;
import multiverse.messages.Member;
import multiverse.protocol.Reason;
import multiverse.protocol.Ticket;
import multiverse.runtime.Loop;
import multiverse.runtime.Role;
import multiverse.runtime.RoleContext;
import multiverse.runtime.RoleSettings;
import multiverse.runtime.Trust;
import org.jspecify.annotations.Nullable;

/** Takes login connections. It keeps nothing between them, so any number can share a world. */
public final class LoginRole implements Role, LinkAcceptor {
  private static final int SECRET_BYTES = 16;

  final FiguresRelay serverFigures;

  private final RoleContext context;
  private final Roster roster;
  private final Trust trust;
  private final LoginFigures figures = new LoginFigures();
  private final CompletableFuture<Void> ready = new CompletableFuture<>();
  private final Handshakes handshakes;
  private final int messagesPerS;
  private final long timeoutMs;
  private final long ticketLifetimeMs;

  public LoginRole(RoleContext context) {
    this.context = context;
    roster = new Roster(context, Member.Kind.LOGIN, member -> {});
    serverFigures = new FiguresRelay(context);
    trust = new Trust(context.settings());
    handshakes = new Handshakes("login", context.settings());
    messagesPerS = context.settings().get(RoleSettings.MAX_MESSAGES_PER_S);
    timeoutMs = context.settings().get(RoleSettings.HANDSHAKE_TIMEOUT_MS);
    ticketLifetimeMs = context.settings().get(RoleSettings.TICKET_LIFETIME_MS);
  }

  @Override
  public CompletableFuture<Void> start() {
    context.loop().execute(serverFigures::start);
    context
        .loop()
        .execute(
            () ->
                roster.start(
                    () -> {
                      if (roster.phase() == Member.Phase.STARTING && outage() == null) {
                        roster.enter(Member.Phase.SERVING);
                        ready.complete(null);
                      }
                    }));
    return ready;
  }

  @Override
  public CompletableFuture<Void> drain() {
    return CompletableFuture.completedFuture(null);
  }

  @Override
  public CompletableFuture<Void> stop() {
    return CompletableFuture.runAsync(() -> roster.enter(Member.Phase.STOPPED), context.loop());
  }

  @Override
  public LoginMXBean mbean() {
    return figures;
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
            figures.disconnects,
            messagesPerS,
            context.clock().nowMs());
    figures.connections.incrementAndGet();
    Handshakes.Place place = handshakes.enter(link.peer());
    if (place.refusal() != null) {
      client.dismiss(Reason.UNAVAILABLE, place.refusal());
    }
    return new LoginDialogue(context, this, client, place, trust, figures, timeoutMs);
  }

  /** Why nobody can enter the world now, or null. */
  @Nullable String outage() {
    if (roster.phase() == Member.Phase.STOPPED) {
      return "the server is stopping";
    }
    if (!roster.isBusUp()) {
      return "the message bus is down";
    }
    if (roster.serving(Member.Kind.PROXY).isEmpty()) {
      return "no proxy is running";
    }
    return roster.serving(Member.Kind.WORLD_MANAGER).isEmpty()
        ? "no world manager is running"
        : null;
  }

  /** Needs a serving proxy. The ticket is good only once it is stored. */
  Ticket draftTicket(long oid) {
    Member proxy = MemberIds.pick(roster.serving(Member.Kind.PROXY), oid);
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

  long ticketExpiryMs() {
    return context.clock().nowMs() + ticketLifetimeMs;
  }

  private ByteString secret() {
    byte[] bytes = new byte[SECRET_BYTES];
    context.random().nextBytes(bytes);
    return ByteString.copyFrom(bytes);
  }
}
