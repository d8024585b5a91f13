package multiverse.game.characters;

import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import multiverse.cluster.messages.EntityState;
import multiverse.cluster.messages.Epochs;
import multiverse.cluster.messages.Placements;
import multiverse.cluster.messages.Status;
import multiverse.game.chat.ChatRecord;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.protocol.Appearance;
import multiverse.protocol.EntityKind;
import multiverse.protocol.LoginRequest;
import multiverse.protocol.Ticket;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/**
 * Sessions, tickets and resume tokens. They live in the character's row, so a new session kills the
 * earlier one's in the same write, whichever login and proxy are involved.
 */
public final class SessionTable {
  /**
   * A character as it was stored, and the session that a ticket opened for it.
   *
   * @param signOutNumber a later sign-out of the account ends the session
   */
  public record Redeemed(
      EntityState stored, long session, long accountId, long signOutNumber, ChatRecord chat) {}

  /** How often a proxy notes that a session goes on. */
  public static final long RENEWAL_MS = 60_000;

  private static final String ADMISSION_COLUMNS =
      "oid, account_id, name, x, y, z, yaw, instance, properties, saved_session, saved_hop,"
          + " session, trusted, (SELECT value FROM counters WHERE counters.name = 'sign_outs') AS"
          + " sign_out_number, "
          + ChatRecord.COLUMNS;

  private static final String RAISE =
      "UPDATE characters SET session = session + 1, ticket_hash = ?, ticket_proxy = ?,"
          + " ticket_expiry_ms = ?, live_ms = ?, resume_hash = ?, ";

  private SessionTable() {}

  /** Returns false if the account has no such character. */
  public static boolean open(
      Handle db, Ticket ticket, long expiryMs, long accountId, boolean trusted) {
    return db.execute(
            RAISE + "used_resume_hash = NULL, trusted = ? WHERE oid = ? AND account_id = ?",
            hash(ticket.getSecret()),
            ticket.getProxyName(),
            expiryMs,
            expiryMs,
            hash(ticket.getResumeToken()),
            trusted,
            ticket.getOid(),
            accountId)
        == 1;
  }

  /**
   * Returns false if the token is not that of the character's latest session, or if that session's
   * link was lost before {@code lostSinceMs}. The time of the loss is known only to within a
   * renewal, and one more may be late.
   */
  public static boolean resume(
      Handle db, Ticket ticket, long expiryMs, ByteString token, long lostSinceMs) {
    String used = hash(token);
    return db.execute(
            RAISE
                + "used_resume_hash = ? WHERE oid = ? AND ? IN (resume_hash, used_resume_hash) AND"
                + " live_ms >= ?",
            hash(ticket.getSecret()),
            ticket.getProxyName(),
            expiryMs,
            expiryMs,
            hash(ticket.getResumeToken()),
            used,
            ticket.getOid(),
            used,
            oldestLiveMs(lostSinceMs))
        == 1;
  }

  /** A session that was last renewed before the result lost its link before {@code lostSinceMs}. */
  public static long oldestLiveMs(long lostSinceMs) {
    return lostSinceMs - 2 * RENEWAL_MS;
  }

  /**
   * Keeps resume tokens from expiring, and returns the OIDs of the characters that have been
   * deleted.
   *
   * @param sessions by OID, which is the order in which saves lock rows too
   */
  public static List<Long> renew(Handle db, SortedMap<Long, Long> sessions, long nowMs) {
    List<Long> deleted = new ArrayList<>();
    try (PreparedBatch batch =
        db.prepareBatch(
            "UPDATE characters SET live_ms = CASE WHEN session = ? THEN ? ELSE live_ms END WHERE"
                + " oid = ?")) {
      sessions.forEach((oid, session) -> batch.add(session, nowMs, oid));
      int[] changed = batch.execute();
      int next = 0;
      for (long oid : sessions.keySet()) {
        if (changed[next++] == 0) {
          deleted.add(oid);
        }
      }
    }
    return deleted;
  }

  /** Uses a ticket up. Empty if it is forged, expired, used, replaced or for another proxy. */
  public static Optional<Redeemed> redeem(
      Handle db, LoginRequest request, String proxyName, long nowMs) {
    return db.select(
            """
            UPDATE characters SET ticket_hash = NULL, used_resume_hash = NULL
            WHERE oid = ? AND ticket_hash = ? AND ticket_proxy = ? AND ticket_expiry_ms >= ?
            RETURNING
            """
                + ADMISSION_COLUMNS,
            request.getOid(),
            hash(request.getTicketSecret()),
            proxyName,
            nowMs)
        .map((row, unused) -> redeemed(db, row, nowMs))
        .findOne();
  }

  /** Reads the character again. Empty if a later session has been opened. */
  public static Optional<Redeemed> find(Handle db, long oid, long session, long nowMs) {
    return db.select(
            "SELECT " + ADMISSION_COLUMNS + " FROM characters WHERE oid = ? AND session = ?",
            oid,
            session)
        .map((row, unused) -> redeemed(db, row, nowMs))
        .findOne();
  }

  private static Redeemed redeemed(Handle db, ResultSet row, long nowMs) throws SQLException {
    return new Redeemed(
        stored(row, nowMs),
        row.getLong("session"),
        row.getLong("account_id"),
        row.getLong("sign_out_number"),
        ChatRecord.of(db, row));
  }

  private static EntityState stored(ResultSet row, long nowMs) throws SQLException {
    EntityState.Builder state =
        EntityState.newBuilder()
            .setAppearance(
                Appearance.newBuilder()
                    .setOid(row.getLong("oid"))
                    .setName(row.getString("name"))
                    .setKind(EntityKind.PLAYER))
            .setEpoch(Epochs.of(row.getLong("saved_session"), row.getLong("saved_hop")))
            .setScriptState(PropertyTable.scriptState(row))
            .setTrusted(row.getBoolean("trusted"));
    Point position = new Point(number(row, "x"), number(row, "y"), number(row, "z"));
    double yaw = number(row, "yaw");
    // Without a placement, the character starts at the spawn marker.
    if (position.isInWorld()) {
      state.setStatus(
          Status.newBuilder()
              .setPlacement(
                  Placements.of(
                      row.getLong("instance"),
                      Motion.standing(position, Double.isFinite(yaw) ? yaw : 0, nowMs))));
    }
    return state.build();
  }

  private static double number(ResultSet row, String column) throws SQLException {
    return row.getObject(column) instanceof Number number ? number.doubleValue() : Double.NaN;
  }

  private static String hash(ByteString secret) {
    return Hashing.sha256().hashBytes(secret.toByteArray()).toString();
  }
}
