package multiverse.game.matches;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import multiverse.protocol.MatchInfo;
import multiverse.store.Rows;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Matches that run, or have ended lately. */
public final class MatchTable {
  /** {@code winner} is null while it runs. */
  public record Row(MatchInfo info, @Nullable Integer winner) {}

  private MatchTable() {}

  public static void add(Handle db, MatchInfo match) {
    db.execute(
        "INSERT INTO matches (id, mode, info, deadline_ms) VALUES (?, ?, ?, ?)",
        match.getId(),
        match.getMode().getName(),
        match.toByteArray(),
        match.getDeadlineMs());
  }

  /** Stores a changed roster. */
  public static void update(Handle db, MatchInfo match) {
    db.execute("UPDATE matches SET info = ? WHERE id = ?", match.toByteArray(), match.getId());
  }

  public static Optional<Row> find(Handle db, long id) {
    return db.select("SELECT info, winner FROM matches WHERE id = ?", id)
        .map(
            (row, unused) ->
                new Row(info(row), row.getObject("winner") == null ? null : row.getInt("winner")))
        .findOne();
  }

  /** An empty mode stands for all. */
  public static List<MatchInfo> running(Handle db, String mode, long afterId, int limit) {
    return db.select(
            "SELECT info FROM matches WHERE ended_ms IS NULL AND id > ? AND ? IN ('', mode) ORDER BY id LIMIT ?",
            afterId,
            mode,
            limit)
        .map((row, unused) -> info(row))
        .list();
  }

  public static int runningCount(Handle db) {
    return (int) Rows.number(db, "SELECT COUNT(*) FROM matches WHERE ended_ms IS NULL");
  }

  public static List<Long> overdue(Handle db, long nowMs, int limit) {
    return Rows.numbers(
        db,
        "SELECT id FROM matches WHERE ended_ms IS NULL AND deadline_ms <= ? ORDER BY deadline_ms LIMIT ?",
        nowMs,
        limit);
  }

  /** Those that run, but have lost their instance or all their players. */
  public static List<Long> deserted(Handle db, int limit) {
    return Rows.numbers(
        db,
        """
        SELECT id FROM matches m WHERE ended_ms IS NULL AND (
          NOT EXISTS (SELECT 1 FROM instances i WHERE i.id = m.id)
          OR NOT EXISTS (SELECT 1 FROM match_seats s WHERE s.match_id = m.id AND s.result IS NULL)
        ) LIMIT ?""",
        limit);
  }

  /** The instances of ended matches whose players are all back, or that ended before that time. */
  public static List<Long> spentInstances(Handle db, long endedBeforeMs) {
    return Rows.numbers(
        db,
        """
        SELECT m.id FROM instances i JOIN matches m ON m.id = i.id WHERE m.ended_ms IS NOT NULL
        AND (m.ended_ms < ? OR NOT EXISTS (SELECT 1 FROM match_seats s WHERE s.match_id = m.id))""",
        endedBeforeMs);
  }

  public static void end(Handle db, long id, int winner, long nowMs) {
    db.execute("UPDATE matches SET ended_ms = ?, winner = ? WHERE id = ?", nowMs, winner, id);
  }

  /** Keeps those with a player who has yet to come back. */
  public static void forgetEndedBefore(Handle db, long timeMs) {
    db.execute(
        """
        DELETE FROM matches WHERE ended_ms < ?
        AND NOT EXISTS (SELECT 1 FROM match_seats s WHERE s.match_id = matches.id)""",
        timeMs);
  }

  static MatchInfo info(ResultSet row) throws SQLException {
    return Objects.requireNonNull(Rows.message(row, "info", MatchInfo.parser()));
  }
}
