package multiverse.proxy;

import com.google.protobuf.MessageLite;
import java.util.Optional;
import multiverse.accounts.AccountName;
import multiverse.accounts.Pass;
import multiverse.link.Handshakes;
import multiverse.protocol.LoginRequest;
import multiverse.protocol.MotionData;
import multiverse.protocol.Reason;
import multiverse.protocol.Refusal;
import multiverse.protocol.Spectate;
import multiverse.tables.SessionTable;
import multiverse.tracing.Step;
import multiverse.wire.Frames;
import multiverse.wire.MessageType;

/** A connection's first stage: it shows a ticket, or asks to spectate. */
final class Handshake implements Stage {
  private final Shard shard;
  private final Connection connection;
  private final Handshakes.Place place;
  private boolean redeeming;
  private Step login = Step.UNTRACED;

  Handshake(Shard shard, Connection connection, Handshakes.Place place) {
    this.shard = shard;
    this.connection = connection;
    this.place = place;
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
    place.leave();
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

  private void onRedeemed(Optional<SessionTable.Admission> admission) {
    if (!connection.client.isOpen()) {
      return;
    }
    if (admission.isEmpty()) {
      connection.dismiss(
          Reason.BAD_TICKET,
          "the ticket is used, expired, for another proxy, or replaced by a later login");
    } else {
      place.leave();
      admit(admission.get());
    }
  }

  private void admit(SessionTable.Admission admission) {
    boolean hasPassword = AccountName.isPasswordAccount(admission.accountId());
    boolean operator = hasPassword && admission.stored().getTrusted();
    if (hasPassword) {
      connection.endAtSignOut(new Pass(admission.accountId(), operator, admission.signOutNumber()));
    }
    long oid = admission.stored().getAppearance().getOid();
    connection.renew(oid, admission.session());
    Capacity.Place room = shard.proxyFigures.capacity.tryTake(oid, operator);
    if (room != null) {
      connection.play(admission, room, login);
    } else {
      Waiting waiting = new Waiting(shard, connection, admission, login);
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
          pass -> {
            if (connection.client.isOpen()) {
              connection.endAtSignOut(pass);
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
    } else if (shard.proxyFigures.spectators.get() >= Spectator.LIMIT) {
      connection.dismiss(
          Reason.WORLD_FULL, "the proxy has its limit of " + Spectator.LIMIT + " spectators");
    } else {
      place.leave();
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
