package multiverse.game.matches;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import multiverse.cluster.messages.Placement;
import multiverse.protocol.MatchInfo;
import multiverse.protocol.MatchResult;
import multiverse.store.Rows;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Players' places in matches, from the start until they are back. */
public final class SeatTable {
  public static final String SUBJECT = "match";

  /**
   * One player's place in a match.
   *
   * @param origin null until the player is about to be moved
   * @param result null until the match is over for this player
   */
  public record Seat(
      MatchInfo match,
      Placement destination,
      @Nullable Placement origin,
      @Nullable MatchResult result) {}

  /** {@code queuedFor} is a mode, or empty. */
  public record Standing(String queuedFor, @Nullable Seat seat) {
    public static final Standing IDLE = new Standing("", null);
  }

  private SeatTable() {}

  /** Idle players are left out. */
  public static Map<Long, Standing> standings(Handle db, List<Long> oids) {
    return db.createQuery(
            """
            SELECT c.oid, COALESCE(q.mode, '') AS mode, m.info, s.destination, s.origin, s.result
            FROM characters c LEFT JOIN match_queue q ON q.oid = c.oid
            LEFT JOIN match_seats s ON s.oid = c.oid LEFT JOIN matches m ON m.id = s.match_id
            WHERE c.oid IN (<oids>) AND (q.oid IS NOT NULL OR s.oid IS NOT NULL)""")
        .bindList("oids", Rows.padded(oids))
        .map(
            (row, unused) ->
                Map.entry(row.getLong("oid"), new Standing(row.getString("mode"), seat(row))))
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  public static void add(Handle db, long oid, long match, int team, Placement destination) {
    db.execute(
        "INSERT INTO match_seats (oid, match_id, team, destination) VALUES (?, ?, ?, ?)",
        oid,
        match,
        team,
        destination.toByteArray());
  }

  public static boolean isPlaying(Handle db, long oid) {
    return matchPlayedBy(db, oid).isPresent();
  }

  public static Optional<Long> matchPlayedBy(Handle db, long oid) {
    String sql = "SELECT match_id FROM match_seats WHERE oid = ? AND result IS NULL";
    return Rows.numbers(db, sql, oid).stream().findAny();
  }

  /** The teams of those who still play, by OID. */
  public static Map<Long, Integer> playing(Handle db, long match) {
    return new TreeMap<>(
        db.select("SELECT oid, team FROM match_seats WHERE match_id = ? AND result IS NULL", match)
            .map((row, unused) -> Map.entry(row.getLong(1), row.getInt(2)))
            .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
  }

  /** The first origin stands. */
  public static void setOrigin(Handle db, long oid, long match, Placement origin) {
    db.execute(
        "UPDATE match_seats SET origin = ? WHERE oid = ? AND match_id = ? AND origin IS NULL AND result IS NULL",
        origin.toByteArray(),
        oid,
        match);
  }

  /** Returns false unless the player was playing. */
  public static boolean setResult(Handle db, long oid, MatchResult result) {
    String sql = "UPDATE match_seats SET result = ? WHERE oid = ? AND result IS NULL";
    return db.execute(sql, result.toByteArray(), oid) == 1;
  }

  public static void remove(Handle db, long oid, long match) {
    db.execute("DELETE FROM match_seats WHERE oid = ? AND match_id = ?", oid, match);
  }

  /** A deleted character never comes back for its result. */
  public static void removeOfDeleted(Handle db, long match) {
    db.execute(
        """
        DELETE FROM match_seats WHERE match_id = ?
        AND NOT EXISTS (SELECT 1 FROM characters c WHERE c.oid = match_seats.oid)""",
        match);
  }

  private static @Nullable Seat seat(ResultSet row) throws SQLException {
    Placement destination = Rows.message(row, "destination", Placement.parser());
    MatchResult result = Rows.message(row, "result", MatchResult.parser());
    return destination == null
        ? null
        : new Seat(
            result != null && result.hasMatch() ? result.getMatch() : MatchTable.info(row),
            destination,
            Rows.message(row, "origin", Placement.parser()),
            result);
  }
}
