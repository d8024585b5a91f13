package multiverse.store;

import java.sql.SQLException;
import org.jdbi.v3.core.ConnectionException;
import org.jdbi.v3.core.Handle;
import org.postgresql.PGConnection;

/** Tells which database a handle leads to, for the few statements that differ. */
public final class Dialect {
  private Dialect() {}

  public static boolean isPostgres(Handle db) {
    try {
      return db.getConnection().isWrapperFor(PGConnection.class);
    } catch (SQLException e) {
      throw new ConnectionException(e);
    }
  }
}
