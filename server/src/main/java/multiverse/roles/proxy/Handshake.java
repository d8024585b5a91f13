package multiverse.roles.proxy;

import com.google.protobuf.MessageLite;
import java.util.Optional;
import multiverse.edge.link.Handshakes;
import multiverse.game.accounts.TokenCheck;
import multiverse.game.accounts.TrustCheck;
import multiverse.game.characters.SessionTable;
import multiverse.platform.role.RoleContext;
import multiverse.protocol.LoginRequest;
import multiverse.protocol.Reason;
import multiverse.protocol.Refusal;
import multiverse.protocol.Spectate;
import multiverse.tracing.Step;
import multiverse.wire.Frames;
import multiverse.wire.MessageType;

/** A connection's first state: it shows a ticket, or asks to spectate. */
final class Handshake implements ConnectionState {
  /** What all of a shard's handshakes use. */
  record Services(RoleContext context, TrustCheck trust, TokenCheck tokens, Admission admission) {}

  private final Services services;
  private final Connection connection;
  private final Handshakes.Permit permit;
  private boolean redeeming;
  private Step login = Step.UNTRACED;

  Handshake(Services services, Connection connection, Handshakes.Permit permit) {
    this.services = services;
    this.connection = connection;
    this.permit = permit;
  }

  @Override
  public boolean handle(MessageLite message) {
    if (!redeeming && connection.client.asksForChallenge(message)) {
      connection.client.send(connection.client.newChallenge(services.context.random()));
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
        services
            .context
            .requests()
            .handle("proxy", MessageType.LOGIN_REQUEST, connection.traceparent());
    if (request.getAcceptsTransfer()) {
      connection.allowTransfers();
    }
    String proxyName = services.context.name();
    long nowMs = services.context.clock().nowMs();
    services.context.inStore(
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
      services.admission.admitPlayer(connection, redeemed.get(), login);
    }
  }

  private void spectate(Spectate request) {
    redeeming = true;
    services.trust.check(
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
      services.tokens.checkOperator(
          request.getToken(),
          signedIn -> {
            if (connection.client.isOpen()) {
              services.admission.endAtSignOut(connection, signedIn);
              watch(request);
            }
          },
          refusal -> connection.dismiss(refusal.getReason(), refusal.getText()));
    }
  }

  private void watch(Spectate request) {
    if (services.admission.admitSpectator(connection, request)) {
      permit.leave();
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
