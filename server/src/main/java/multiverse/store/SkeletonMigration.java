package multiverse.store;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import multiverse.platform.text.CharacterNames;
import org.flywaydb.core.api.migration.Context;

/** Gives the stored characters' names their skeletons, which SQL cannot work out. */
final class SkeletonMigration extends CodedMigration {
  private static final int BATCH_ROWS = 1000;

  SkeletonMigration() {
    super("5.1", "name skeletons");
  }

  @Override
  public void migrate(Context context) throws SQLException {
    Connection db = context.getConnection();
    try (PreparedStatement select =
            db.prepareStatement(
                "SELECT oid, name FROM characters WHERE oid > ? ORDER BY oid LIMIT " + BATCH_ROWS);
        PreparedStatement update =
            db.prepareStatement("UPDATE characters SET name_skeleton = ? WHERE oid = ?")) {
      long lastOid = Long.MIN_VALUE;
      do {
        select.setLong(1, lastOid);
        try (ResultSet rows = select.executeQuery()) {
          while (rows.next()) {
            lastOid = rows.getLong("oid");
            update.setString(1, CharacterNames.skeleton(rows.getString("name")));
            update.setLong(2, lastOid);
            update.addBatch();
          }
        }
      } while (update.executeBatch().length == BATCH_ROWS);
    }
  }
}
