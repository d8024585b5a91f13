package multiverse.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.UUID;
import javax.sql.DataSource;
import org.jdbi.v3.core.Jdbi;

/** SQLite in memory, with the server's schema. */
public final class MemoryDatabase {
  private MemoryDatabase() {}

  /**
   * A new, empty database. Every handle shares its one connection, so use it from one thread.
   * {@code open().getConnection().close()} frees it.
   */
  public static Jdbi create() {
    DataSource source =
        Databases.sqliteSource("file:" + UUID.randomUUID() + "?mode=memory&cache=shared");
    try {
      // The database lasts as long as a connection to it does.
      Connection connection = source.getConnection();
      Databases.migrations(source).migrate();
      return Jdbi.create(connection).setStatementBuilderFactory(unused -> new SqliteStatements());
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
