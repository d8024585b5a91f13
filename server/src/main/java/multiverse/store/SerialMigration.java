package multiverse.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.flywaydb.core.api.migration.Context;
import org.postgresql.PGConnection;

/** On PostgreSQL, carries the counter 'social' on in a sequence, which takes no lock. */
final class SerialMigration extends CodedMigration {
  SerialMigration() {
    super("11.1", "serial numbers");
  }

  @Override
  public void migrate(Context context) throws SQLException {
    Connection db = context.getConnection();
    if (db.isWrapperFor(PGConnection.class)) {
      try (Statement sql = db.createStatement()) {
        sql.execute("CREATE SEQUENCE serials");
        sql.execute("SELECT setval('serials', value + 1) FROM counters WHERE name = 'social'");
      }
    }
  }
}
