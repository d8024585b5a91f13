package multiverse.roles.social.party;

import com.google.common.collect.Maps;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import multiverse.game.changes.Locks;
import multiverse.protocol.PartyState;
import multiverse.store.Rows;
import org.jdbi.v3.core.Handle;

/** Parties' members, and the invitations to them. */
public final class PartyTable {
  public static final String SUBJECT = "party";

  private PartyTable() {}

  public static PartyState read(Handle db, long oid) {
    return read(db, List.of(oid)).getOrDefault(oid, PartyState.getDefaultInstance());
  }

  /** Players with neither a party nor an invitation are left out. */
  public static Map<Long, PartyState> read(Handle db, List<Long> oids) {
    Map<Long, PartyState.Builder> states = new HashMap<>();
    // One statement, so that rosters and invitations belong together. Party 0 is an invitation.
    db.createQuery(
            """
            SELECT r.owner, r.party, r.other, r.place, COALESCE(c.name, '') AS name FROM (
              SELECT me.oid AS owner, m.party, m.oid AS other, m.precedence AS place
              FROM party_members me JOIN party_members m ON m.party = me.party WHERE me.oid IN (<oids>)
              UNION ALL SELECT recipient, 0, sender, expiry_ms FROM invitations WHERE recipient IN (<oids>)
            ) r LEFT JOIN characters c ON c.oid = r.other ORDER BY r.place, r.other\
            """)
        .bindList("oids", Rows.padded(oids))
        .reduceResultSet(
            states,
            (found, row, unused) -> {
              add(found.computeIfAbsent(row.getLong("owner"), oid -> PartyState.newBuilder()), row);
              return found;
            });
    return new HashMap<>(Maps.transformValues(states, PartyState.Builder::build));
  }

  /** Of its party, the leader first. Empty outside one. */
  public static List<Long> members(Handle db, long oid) {
    return Rows.numbers(
        db,
        """
        SELECT m.oid FROM party_members me JOIN party_members m ON m.party = me.party
        WHERE me.oid = ? ORDER BY m.precedence\
        """,
        oid);
  }

  /**
   * All whom a change by this player can concern: itself, its party, and those whom they invited.
   */
  public static Set<Long> circle(Handle db, long oid) {
    Set<Long> circle =
        new HashSet<>(
            Rows.numbers(
                db,
                """
                WITH party AS (
                  SELECT m.oid FROM party_members me JOIN party_members m ON m.party = me.party WHERE me.oid = ?)
                SELECT oid FROM party UNION SELECT recipient FROM invitations WHERE sender = ?
                UNION SELECT recipient FROM invitations JOIN party ON sender = party.oid\
                """,
                oid,
                oid));
    circle.add(oid);
    return circle;
  }

  public static void lockCircle(Handle db, long oid) {
    Locks.takeAllOf(db, () -> circle(db, oid));
  }

  public static int count(Handle db) {
    return (int) Rows.number(db, "SELECT COUNT(DISTINCT party) FROM party_members");
  }

  /** Those who are in a party, a queue or a running match, and so keep others waiting. */
  public static List<Long> engaged(Handle db) {
    return Rows.numbers(
        db,
        """
        SELECT oid FROM party_members UNION SELECT oid FROM match_queue
        UNION SELECT oid FROM match_seats WHERE result IS NULL
        UNION SELECT sender FROM invitations\
        """);
  }

  /** Whether {@link #engaged} would list it. */
  public static boolean isEngaged(Handle db, long oid) {
    return db.createQuery(
            """
            SELECT 1 FROM party_members WHERE oid = :oid UNION SELECT 1 FROM match_queue WHERE oid = :oid
            UNION SELECT 1 FROM match_seats WHERE oid = :oid AND result IS NULL
            UNION SELECT 1 FROM invitations WHERE sender = :oid\
            """)
        .bind("oid", oid)
        .map((row, unused) -> true)
        .findOne()
        .isPresent();
  }

  /** Adds a member, or changes its precedence. */
  public static void put(Handle db, long oid, long party, long precedence) {
    db.execute(
        """
        INSERT INTO party_members (oid, party, precedence) VALUES (?, ?, ?)
        ON CONFLICT (oid) DO UPDATE SET precedence = excluded.precedence\
        """,
        oid,
        party,
        precedence);
  }

  public static void remove(Handle db, long oid) {
    db.execute("DELETE FROM party_members WHERE oid = ?", oid);
  }

  public static void invite(Handle db, long sender, long recipient, long expiryMs) {
    db.execute(
        """
        INSERT INTO invitations (recipient, sender, expiry_ms) VALUES (?, ?, ?)
        ON CONFLICT (recipient, sender) DO UPDATE SET expiry_ms = excluded.expiry_ms\
        """,
        recipient,
        sender,
        expiryMs);
  }

  public static List<Long> invitedBy(Handle db, long sender) {
    return Rows.numbers(db, "SELECT recipient FROM invitations WHERE sender = ?", sender);
  }

  public static void dropInvitation(Handle db, long sender, long recipient) {
    db.execute("DELETE FROM invitations WHERE recipient = ? AND sender = ?", recipient, sender);
  }

  /** Returns their recipients. */
  public static List<Long> dropInvitationsFrom(Handle db, long sender) {
    return Rows.numbers(db, "DELETE FROM invitations WHERE sender = ? RETURNING recipient", sender);
  }

  public static List<Long> withExpiredInvitations(Handle db, long nowMs) {
    return Rows.numbers(db, "SELECT recipient FROM invitations WHERE expiry_ms <= ?", nowMs);
  }

  /** Returns their recipients. */
  public static List<Long> dropExpiredInvitations(Handle db, long nowMs) {
    return Rows.numbers(
        db, "DELETE FROM invitations WHERE expiry_ms <= ? RETURNING recipient", nowMs);
  }

  private static void add(PartyState.Builder state, ResultSet row) throws SQLException {
    if (row.getLong("party") == 0) {
      state
          .addInvitationsBuilder()
          .setSender(row.getLong("other"))
          .setSenderName(row.getString("name"))
          .setExpiryMs(row.getLong("place"));
    } else {
      state
          .setId(row.getLong("party"))
          .addMembersBuilder()
          .setOid(row.getLong("other"))
          .setName(row.getString("name"));
    }
  }
}
