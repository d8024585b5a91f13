package multiverse.game.matches;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import multiverse.store.Rows;
import org.jdbi.v3.core.Handle;

/** Who waits for a match. A change is marked under {@link SeatTable#SUBJECT}. */
public final class QueueTable {
  /**
   * One party's place in a queue, or one player's.
   *
   * @param seated those of its players who are not back from their last match
   */
  public record Booking(
      long ticket, String mode, long sinceMs, List<Long> oids, List<Long> seated) {}

  private QueueTable() {}

  /** Oldest first. */
  public static List<Booking> all(Handle db) {
    Map<Long, Booking> bookings = new LinkedHashMap<>();
    db.select(
            """
            SELECT q.ticket, q.mode, q.since_ms, q.oid, s.match_id FROM match_queue q
            LEFT JOIN match_seats s ON s.oid = q.oid ORDER BY q.ticket, q.oid""")
        .reduceResultSet(
            bookings,
            (found, row, unused) -> {
              Booking blank =
                  new Booking(
                      row.getLong("ticket"),
                      row.getString("mode"),
                      row.getLong("since_ms"),
                      new ArrayList<>(),
                      new ArrayList<>());
              Booking booking = found.computeIfAbsent(blank.ticket, ticket -> blank);
              booking.oids.add(row.getLong("oid"));
              if (row.getLong("match_id") != 0) {
                booking.seated.add(row.getLong("oid"));
              }
              return found;
            });
    return List.copyOf(bookings.values());
  }

  public static Optional<String> modeOf(Handle db, long oid) {
    return db.select("SELECT mode FROM match_queue WHERE oid = ?", oid)
        .map((row, unused) -> row.getString(1))
        .findOne();
  }

  public static boolean holds(Handle db, long ticket) {
    return Rows.exist(db, "SELECT 1 FROM match_queue WHERE ticket = ?", ticket);
  }

  public static void add(Handle db, long ticket, String mode, List<Long> oids, long nowMs) {
    for (long oid : oids) {
      db.execute(
          "INSERT INTO match_queue (oid, ticket, mode, since_ms) VALUES (?, ?, ?, ?)",
          oid,
          ticket,
          mode,
          nowMs);
    }
  }

  /** Takes a player out, with all who share its ticket. Returns them. */
  public static List<Long> removeWithParty(Handle db, long oid) {
    return Rows.numbers(
        db,
        "DELETE FROM match_queue WHERE ticket = (SELECT ticket FROM match_queue WHERE oid = ?) RETURNING oid",
        oid);
  }
}
