package multiverse.roles.proxy;

import com.google.protobuf.MessageLite;
import java.util.Optional;
import java.util.function.BiConsumer;
import multiverse.game.characters.SessionTable;
import multiverse.game.characters.SessionTable.Redeemed;
import multiverse.platform.role.RoleContext;
import multiverse.protocol.QueuePlace;
import multiverse.protocol.Reason;
import multiverse.roles.proxy.limits.Capacity;
import multiverse.tracing.Step;
import org.jspecify.annotations.Nullable;

/** The state of a client whose ticket was good, while the proxy is full. */
final class QueuedClient implements ConnectionState, Capacity.Waiter {
  private static final String SUPERSEDED = "the character has logged in somewhere else";

  private final RoleContext context;
  private final Capacity capacity;
  private final BiConsumer<Redeemed, Capacity.Reservation> play;
  private final Connection connection;
  private final long oid;
  private final long session;
  private final Step login;
  private Capacity.@Nullable Reservation reservation;

  QueuedClient(
      RoleContext context,
      Capacity capacity,
      Connection connection,
      Redeemed redeemed,
      Step login,
      BiConsumer<Redeemed, Capacity.Reservation> play) {
    this.context = context;
    this.capacity = capacity;
    this.play = play;
    this.connection = connection;
    this.login = login;
    oid = redeemed.stored().getAppearance().getOid();
    session = redeemed.session();
  }

  void join() {
    if (!capacity.join(oid, this)) {
      connection.dismiss(Reason.WORLD_FULL, capacity.fullText);
    }
  }

  @Override
  public boolean handle(MessageLite message) {
    return false;
  }

  @Override
  public boolean isAdmitted() {
    return false;
  }

  @Override
  public void onEnd(Reason reason) {
    login.end(reason.name());
    capacity.leave(oid, this);
    if (reservation != null) {
      reservation.release();
    }
  }

  @Override
  public void onTurn(Capacity.Reservation given) {
    context.loop().execute(() -> takeTurn(given));
  }

  @Override
  public void onNotice(int placeInLine, int length) {
    context.loop().execute(() -> tell(placeInLine, length));
  }

  @Override
  public void onReplaced() {
    context.loop().execute(() -> connection.dismiss(Reason.SUPERSEDED, SUPERSEDED));
  }

  @Override
  public String toString() {
    return "OID " + oid + ", waiting for room,";
  }

  private void tell(int placeInLine, int length) {
    connection.renewDeadline();
    if (connection.client.isBehind()) {
      connection.dismiss(Reason.SLOW_READER, "the client did not read what it was sent");
      return;
    }
    connection.client.send(
        QueuePlace.newBuilder()
            .setPlace(placeInLine)
            .setLength(length)
            .setText(capacity.fullText)
            .build());
  }

  /** The character is read again, since an earlier session may have saved it during the wait. */
  private void takeTurn(Capacity.Reservation given) {
    if (!connection.client.isOpen()) {
      given.release();
      return;
    }
    reservation = given;
    connection.renewDeadline();
    long nowMs = context.clock().nowMs();
    context.inStore(
        "read session",
        db -> SessionTable.find(db, oid, session, nowMs),
        redeemed -> enter(redeemed, given),
        failure -> connection.dismiss(Reason.UNAVAILABLE, "the database is down or overloaded"));
  }

  private void enter(Optional<Redeemed> redeemed, Capacity.Reservation given) {
    if (redeemed.isEmpty()) {
      connection.dismiss(Reason.SUPERSEDED, SUPERSEDED);
    } else if (connection.client.isOpen()) {
      play.accept(redeemed.get(), given);
    }
  }
}
