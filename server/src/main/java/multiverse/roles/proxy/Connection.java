package multiverse.roles.proxy;

import com.google.protobuf.MessageLite;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import multiverse.edge.link.Client;
import multiverse.edge.link.LinkHandler;
import multiverse.geometry.Point;
import multiverse.platform.role.NamedCounters;
import multiverse.platform.role.RoleContext;
import multiverse.platform.role.TraceLimit;
import multiverse.protocol.Goodbye;
import multiverse.protocol.LoginResponse;
import multiverse.protocol.Logout;
import multiverse.protocol.MapRequest;
import multiverse.protocol.Ping;
import multiverse.protocol.Pong;
import multiverse.protocol.Reason;
import multiverse.protocol.TileRequest;
import multiverse.protocol.TraceParent;
import multiverse.protocol.Transfer;
import multiverse.roles.proxy.limits.ProxyLimits;
import multiverse.roles.proxy.relay.FootprintRelay;
import multiverse.roles.proxy.relay.MapCache;
import multiverse.wire.MessageType;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/** One client's link to a shard: its limits, heartbeats and end, whatever state it is in. */
final class Connection implements LinkHandler, FootprintRelay.Watcher {
  private static final Logger LOG = LogManager.getLogger();

  /** A client is asked to transfer only this long after it came, or was last asked. */
  private static final long TRANSFER_PAUSE_MS = 10_000;

  /** A client that is still here this long after it was asked to transfer has chosen not to. */
  private static final long LONGEST_TRANSFER_MS = 60_000;

  final Client client;
  final long openedMs;

  private final RoleContext context;
  private final ProxyConfig config;
  private final ProxyLimits limits;
  private final MapCache map;
  private final NamedCounters refusals;
  private final TraceLimit traceLimit;
  private final List<Runnable> closeActions = new ArrayList<>(3);
  private ConnectionState state;
  private boolean ended;
  private long heardMs;
  private long activeMs;
  private String traceparent = "";
  private long handshakeFromMs;
  private long transferableFromMs = Long.MAX_VALUE;
  private long mayTransferUntilMs = Long.MIN_VALUE;

  Connection(
      RoleContext context,
      ProxyConfig config,
      ProxyLimits limits,
      MapCache map,
      NamedCounters refusals,
      Client client,
      Function<Connection, ConnectionState> firstState) {
    this.context = context;
    this.config = config;
    this.limits = limits;
    this.map = map;
    this.refusals = refusals;
    this.client = client;
    traceLimit = new TraceLimit(context);
    openedMs = context.clock().nowMs();
    heardMs = openedMs;
    activeMs = openedMs;
    handshakeFromMs = openedMs;
    state = firstState.apply(this);
  }

  @Override
  public void onMessage(MessageLite message, int frameBytes) {
    if (!client.isOpen()) {
      return;
    }
    heardMs = context.clock().nowMs();
    if (!client.isWithinRate(message, frameBytes, heardMs)) {
      dismiss(Reason.TOO_FAST, "more than " + config.messagesPerS() + " messages a second");
    } else if (message instanceof TraceParent parent) {
      traceparent = traceLimit.admit(parent);
      return;
    } else if (message instanceof Ping ping) {
      client.send(Pong.newBuilder().setId(ping.getId()).setWorldTimeMs(heardMs).build());
    } else if (message instanceof Logout) {
      dismiss(Reason.LOGGED_OUT, "");
    } else if (message instanceof MapRequest && state.isAdmitted()) {
      map.sendTo(client, state.instance());
    } else if (message instanceof TileRequest request && state.isAdmitted()) {
      String objection = map.sendTiles(client, request);
      if (objection != null) {
        refuse(Reason.TOO_FAST, objection);
      }
    } else if (state.handle(message)) {
      activeMs = heardMs;
    } else {
      dismiss(
          Reason.BAD_REQUEST,
          MessageType.of(message)
              + " is not expected here"
              + (state.isAdmitted()
                  ? ""
                  : ": this is a proxy's port, and needs a ticket from login"));
    }
    // Writing it at every move would give the next collection this connection to scan.
    if (!traceparent.isEmpty()) {
      traceparent = "";
    }
  }

  /** The trace that the message being handled is part of, or empty. */
  String traceparent() {
    return traceparent;
  }

  @Override
  public void onBadFrame(String cause) {
    dismiss(Reason.BAD_FRAME, cause);
  }

  @Override
  public void onClosed() {
    close(Reason.LINK_LOST);
  }

  @Override
  public Client client() {
    return client;
  }

  @Override
  public long instance() {
    return state.instance();
  }

  @Override
  public Point positionAt(long nowMs) {
    return state.positionAt(nowMs);
  }

  ConnectionState state() {
    return state;
  }

  void enter(ConnectionState next) {
    state = next;
  }

  void setTrusted(boolean trusted) {
    traceLimit.setTrusted(trusted);
  }

  void allowTransfers() {
    transferableFromMs = context.clock().nowMs() + TRANSFER_PAUSE_MS;
  }

  /** The client resumes when it suits it, and is served here until then. */
  void offerTransfer(TransferRound round) {
    if (context.clock().nowMs() >= transferableFromMs
        && state instanceof Player player
        && player.isAdmitted()
        && round.tryTake(player.appearance().getOid())) {
      allowTransfers();
      mayTransferUntilMs = context.clock().nowMs() + LONGEST_TRANSFER_MS;
      client.send(Transfer.getDefaultInstance());
    }
  }

  void whenClosed(Runnable action) {
    closeActions.add(action);
  }

  /** Time in the queue is the server's, and counts towards none of the client's timeouts. */
  void renewDeadline() {
    handshakeFromMs = context.clock().nowMs();
    heardMs = handshakeFromMs;
    activeMs = handshakeFromMs;
  }

  void tellIfAdmitted(MessageLite news) {
    if (state.isAdmitted()) {
      client.send(news);
    }
  }

  void refuse(Reason reason, String text) {
    refusals.add(reason);
    client.refuse(reason, text);
  }

  /** Tells the client why, in a LoginResponse if it still awaits one, and closes. */
  void dismiss(Reason reason, String text) {
    client.send(
        state.isAdmitted()
            ? Goodbye.newBuilder().setReason(reason).setText(text).build()
            : LoginResponse.newBuilder().setReason(reason).setText(text).build());
    close(reason);
  }

  boolean isOverdue(long nowMs) {
    return overdueFor(nowMs) != Reason.UNSPECIFIED;
  }

  void timeOut(long nowMs) {
    Reason reason = overdueFor(nowMs);
    dismiss(
        reason,
        switch (reason) {
          case SILENCE -> "nothing came for " + (nowMs - heardMs) / 1000 + " s";
          case IDLE -> "idle for " + (nowMs - activeMs) / 1000 + " s";
          case UNAVAILABLE -> "no world manager answered";
          default -> "the login took too long";
        });
  }

  private Reason overdueFor(long nowMs) {
    if (!state.isAdmitted()) {
      Reason late = state instanceof Handshake ? Reason.HANDSHAKE_TIMEOUT : Reason.UNAVAILABLE;
      return nowMs - handshakeFromMs > config.handshakeTimeoutMs() ? late : Reason.UNSPECIFIED;
    }
    if (nowMs - heardMs > limits.silenceTimeoutMs) {
      return Reason.SILENCE;
    }
    long idleTimeoutMs = limits.idleTimeoutMs;
    return idleTimeoutMs > 0 && nowMs - activeMs > idleTimeoutMs ? Reason.IDLE : Reason.UNSPECIFIED;
  }

  private void close(Reason cause) {
    // Others may close the client, and then only the link's end says so.
    if (!ended) {
      ended = true;
      // A busy shard may hear of the client's new session before it reads the old link's end.
      boolean hasMoved =
          context.clock().nowMs() < mayTransferUntilMs
              && (cause == Reason.LINK_LOST || cause == Reason.SUPERSEDED);
      Reason reason = hasMoved ? Reason.TRANSFERRED : cause;
      LOG.debug("{} closed: {}", state, reason);
      client.close(reason);
      closeActions.forEach(Runnable::run);
      state.onEnd(reason);
    }
  }
}
