package multiverse.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.flywaydb.core.api.MigrationVersion;
import org.flywaydb.core.api.migration.Context;
import org.flywaydb.core.api.migration.JavaMigration;
import org.postgresql.PGConnection;

/** On PostgreSQL, carries the counter 'social' on in a sequence, which takes no lock. */
final class SerialMigration implements JavaMigration {
  @Override
  public MigrationVersion getVersion() {
    return MigrationVersion.fromVersion("11.1");
  }

  @Override
  public String getDescription() {
    return "serial numbers";
  }

  @Override
  public Integer getChecksum() {
    return 0;
  }

  @Override
  public boolean canExecuteInTransaction() {
    return true;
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
