package multiverse.roles.proxy;

import com.google.protobuf.MessageLite;
import java.util.Optional;
import multiverse.edge.link.Handshakes;
import multiverse.game.accounts.AccountName;
import multiverse.game.accounts.SignedInAccount;
import multiverse.game.characters.SessionTable;
import multiverse.protocol.LoginRequest;
import multiverse.protocol.MotionData;
import multiverse.protocol.Reason;
import multiverse.protocol.Refusal;
import multiverse.protocol.Spectate;
import multiverse.roles.proxy.limits.Capacity;
import multiverse.tracing.Step;
import multiverse.wire.Frames;
import multiverse.wire.MessageType;

/** A connection's first state: it shows a ticket, or asks to spectate. */
final class Handshake implements ConnectionState {
  private final Shard shard;
  private final Connection connection;
  private final Handshakes.Permit permit;
  private boolean redeeming;
  private Step login = Step.UNTRACED;

  Handshake(Shard shard, Connection connection, Handshakes.Permit permit) {
    this.shard = shard;
    this.connection = connection;
    this.permit = permit;
  }

  @Override
  public boolean handle(MessageLite message) {
    if (!redeeming && connection.client.asksForChallenge(message)) {
      connection.client.send(connection.client.newChallenge(shard.context.random()));
    } else if (!redeeming && message instanceof LoginRequest request) {
      if (speaksOurVersion(request.getProtocolVersion())) {
        redeem(request);
      }
    } else if (!redeeming && message instanceof Spectate request) {
      if (speaksOurVersion(request.getProtocolVersion())) {
        spectate(request);
      }
    } else {
      return false;
    }
    return true;
  }

  @Override
  public boolean isAdmitted() {
    return false;
  }

  @Override
  public void onEnd(Reason reason) {
    login.end(reason.name());
    permit.leave();
  }

  @Override
  public String toString() {
    return "A handshake";
  }

  private void redeem(LoginRequest request) {
    redeeming = true;
    login =
        shard
            .context
            .requests()
            .handle("proxy", MessageType.LOGIN_REQUEST, connection.traceparent());
    String proxyName = shard.context.name();
    long nowMs = shard.context.clock().nowMs();
    shard.context.inStore(
        "redeem ticket",
        db -> SessionTable.redeem(db, request, proxyName, nowMs),
        this::onRedeemed,
        failure -> connection.dismiss(Reason.UNAVAILABLE, "the database is down or overloaded"));
  }

  private void onRedeemed(Optional<SessionTable.Redeemed> redeemed) {
    if (!connection.client.isOpen()) {
      return;
    }
    if (redeemed.isEmpty()) {
      connection.dismiss(
          Reason.BAD_TICKET,
          "the ticket is used, expired, for another proxy, or replaced by a later login");
    } else {
      permit.leave();
      admit(redeemed.get());
    }
  }

  private void admit(SessionTable.Redeemed redeemed) {
    boolean hasPassword = AccountName.isPasswordAccount(redeemed.accountId());
    boolean operator = hasPassword && redeemed.stored().getTrusted();
    if (hasPassword) {
      connection.endAtSignOut(
          new SignedInAccount(redeemed.accountId(), operator, redeemed.signOutNumber()));
    }
    long oid = redeemed.stored().getAppearance().getOid();
    connection.renew(oid, redeemed.session());
    Capacity.Reservation room = shard.proxyMetrics.capacity.tryTake(oid, operator);
    if (room != null) {
      connection.play(redeemed, room, login);
    } else {
      QueuedClient waiting = new QueuedClient(shard, connection, redeemed, login);
      connection.enter(waiting);
      waiting.join();
    }
  }

  private void spectate(Spectate request) {
    redeeming = true;
    shard.trust.check(
        connection.client,
        request.getBotKey(),
        request.getBotKeyProof(),
        () -> {
          if (connection.client.isOpen()) {
            watch(request);
          }
        },
        refusal -> spectateAsOperator(request, refusal));
  }

  private void spectateAsOperator(Spectate request, Refusal untrusted) {
    if (request.getToken().isEmpty()) {
      connection.dismiss(
          untrusted.getReason(),
          "a spectator sees everything, and must be an operator or a trusted bot: "
              + untrusted.getText());
    } else {
      shard.tokens.checkOperator(
          request.getToken(),
          signedIn -> {
            if (connection.client.isOpen()) {
              connection.endAtSignOut(signedIn);
              watch(request);
            }
          },
          refusal -> connection.dismiss(refusal.getReason(), refusal.getText()));
    }
  }

  private void watch(Spectate request) {
    MotionData camera = request.getCamera();
    String objection = Spectator.objection(camera, shard.context.clock().nowMs());
    if (objection != null) {
      connection.dismiss(Reason.BAD_REQUEST, objection);
    } else if (shard.proxyMetrics.spectators.get() >= Spectator.LIMIT) {
      connection.dismiss(
          Reason.WORLD_FULL, "the proxy has its limit of " + Spectator.LIMIT + " spectators");
    } else {
      permit.leave();
      connection.enter(new Spectator(shard, connection, request.getInstance(), camera));
    }
  }

  private boolean speaksOurVersion(int version) {
    if (version != Frames.PROTOCOL_VERSION) {
      connection.dismiss(
          Reason.WRONG_VERSION,
          "the server speaks protocol version " + Frames.PROTOCOL_VERSION + ", not " + version);
    }
    return version == Frames.PROTOCOL_VERSION;
  }
}
