package multiverse.store;

import com.google.common.base.Throwables;
import java.sql.SQLException;
import java.util.Set;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/** Sorts the databases' errors by what the store should do about them. */
final class SqlFaults {
  private static final Set<SQLiteErrorCode> SQLITE_STORAGE =
      Set.of(
          SQLiteErrorCode.SQLITE_FULL,
          SQLiteErrorCode.SQLITE_IOERR,
          SQLiteErrorCode.SQLITE_READONLY,
          SQLiteErrorCode.SQLITE_CANTOPEN);

  private SqlFaults() {}

  /**
   * A lost connection (08), a deadlock (40), a server that stops (57) or a session it ended (25).
   */
  static boolean isPassing(Throwable failure) {
    return hasState(failure, "(08|40|57P|25P03).*");
  }

  /** The server is no longer the primary, so another connection may do better. */
  static boolean isReadOnly(Throwable failure) {
    return hasState(failure, "25006");
  }

  /** The disk is full (53100) or failing (58030), so other writes will fail too. */
  static boolean isOfStorage(Throwable failure) {
    return hasState(failure, "53100|58030")
        || Throwables.getCausalChain(failure).stream()
            .anyMatch(
                cause ->
                    cause instanceof SQLiteException sqlite
                        && SQLITE_STORAGE.contains(
                            SQLiteErrorCode.getErrorCode(sqlite.getErrorCode())));
  }

  private static boolean hasState(Throwable failure, String pattern) {
    return Throwables.getCausalChain(failure).stream()
        .anyMatch(
            cause ->
                cause instanceof SQLException sql
                    && String.valueOf(sql.getSQLState()).matches(pattern));
  }
}
