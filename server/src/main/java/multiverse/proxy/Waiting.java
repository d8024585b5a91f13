package multiverse.proxy;

import com.google.protobuf.MessageLite;
import java.util.Optional;
import multiverse.protocol.QueuePlace;
import multiverse.protocol.Reason;
import multiverse.tables.SessionTable;
import multiverse.tables.SessionTable.Admission;
import multiverse.tracing.Step;
import org.jspecify.annotations.Nullable;

/** The stage of a client whose ticket was good, while the proxy is full. */
final class Waiting implements Stage, Capacity.Waiter {
  private static final String SUPERSEDED = "the character has logged in somewhere else";

  private final Shard shard;
  private final Connection connection;
  private final long oid;
  private final long session;
  private final Step login;
  private Capacity.@Nullable Place place;

  Waiting(Shard shard, Connection connection, Admission admission, Step login) {
    this.shard = shard;
    this.connection = connection;
    this.login = login;
    oid = admission.stored().getAppearance().getOid();
    session = admission.session();
  }

  void join() {
    if (!shard.proxyFigures.capacity.join(oid, this)) {
      connection.dismiss(Reason.WORLD_FULL, shard.proxyFigures.capacityText);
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
    shard.proxyFigures.capacity.leave(oid, this);
    if (place != null) {
      place.release();
    }
  }

  @Override
  public void onTurn(Capacity.Place given) {
    shard.loop().execute(() -> takeTurn(given));
  }

  @Override
  public void onNotice(int placeInLine, int length) {
    shard.loop().execute(() -> tell(placeInLine, length));
  }

  @Override
  public void onReplaced() {
    shard.loop().execute(() -> connection.dismiss(Reason.SUPERSEDED, SUPERSEDED));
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
            .setText(shard.proxyFigures.capacityText)
            .build());
  }

  /** The character is read again, since an earlier session may have saved it during the wait. */
  private void takeTurn(Capacity.Place given) {
    if (!connection.client.isOpen()) {
      given.release();
      return;
    }
    place = given;
    connection.renewDeadline();
    long nowMs = shard.context.clock().nowMs();
    shard.context.inStore(
        "read session",
        db -> SessionTable.find(db, oid, session, nowMs),
        admission -> enter(admission, given),
        failure -> connection.dismiss(Reason.UNAVAILABLE, "the database is down or overloaded"));
  }

  private void enter(Optional<Admission> admission, Capacity.Place given) {
    if (admission.isEmpty()) {
      connection.dismiss(Reason.SUPERSEDED, SUPERSEDED);
    } else if (connection.client.isOpen()) {
      connection.play(admission.get(), given, login);
    }
  }
}
