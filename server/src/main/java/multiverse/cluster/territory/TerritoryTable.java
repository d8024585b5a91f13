package multiverse.cluster.territory;

import com.google.common.base.Splitter;
import com.google.protobuf.InvalidProtocolBufferException;
import java.util.Base64;
import java.util.function.UnaryOperator;
import multiverse.cluster.messages.Assignment;
import multiverse.cluster.messages.TerritoryRecord;
import multiverse.store.Dialect;
import org.jdbi.v3.core.Handle;

/** The territory record. It lives beside the characters, so that a save can check it atomically. */
public final class TerritoryTable {
  private static final Splitter IDS = Splitter.on(',').omitEmptyStrings();

  private TerritoryTable() {}

  public static TerritoryRecord read(Handle db) {
    return db.select("SELECT version, managers, draining, assignment FROM territory")
        .map(
            (row, unused) ->
                TerritoryRecord.newBuilder()
                    .setVersion(row.getLong("version"))
                    .addAllManagers(IDS.split(row.getString("managers")))
                    .addAllDraining(IDS.split(row.getString("draining")))
                    .setAssignment(decode(row.getString("assignment")))
                    .build())
        .one();
  }

  /**
   * Throws unless the territory includes the world manager. Nobody can take it out before the
   * transaction ends, so whoever takes its entities over sees all that it wrote.
   */
  public static void requireMember(Handle db, String managerId) {
    // SQLite has one writer at a time, and no row locks.
    String lock = Dialect.isPostgres(db) ? " FOR SHARE" : "";
    String managers =
        db.select("SELECT managers FROM territory" + lock)
            .map((row, unused) -> row.getString(1))
            .one();
    if (!IDS.splitToList(managers).contains(managerId)) {
      throw new IllegalStateException(managerId + " has lost its territory");
    }
  }

  /** Changes the record by compare-and-set, and returns it as it then stands, changed or not. */
  public static TerritoryRecord change(Handle db, UnaryOperator<TerritoryRecord> edit) {
    TerritoryRecord before = read(db);
    TerritoryRecord after = edit.apply(before);
    if (after.equals(before)) {
      return before;
    }
    if (Dialect.isPostgres(db)) {
      // New FOR SHARE locks overtake an UPDATE that waits for the row, but they queue behind this.
      db.execute("LOCK TABLE territory IN EXCLUSIVE MODE");
    }
    db.execute(
        """
        UPDATE territory SET version = version + 1, managers = ?, draining = ?, assignment = ?
        WHERE version = ?\
        """,
        String.join(",", after.getManagersList()),
        String.join(",", after.getDrainingList()),
        Base64.getEncoder().encodeToString(after.getAssignment().toByteArray()),
        before.getVersion());
    return read(db);
  }

  private static Assignment decode(String stored) {
    try {
      return Assignment.parseFrom(Base64.getDecoder().decode(stored));
    } catch (InvalidProtocolBufferException | IllegalArgumentException e) {
      throw new IllegalStateException("territory.assignment in the database is damaged", e);
    }
  }
}
