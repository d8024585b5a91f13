package multiverse.store;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import org.jdbi.v3.core.statement.DefaultStatementBuilder;
import org.jdbi.v3.core.statement.StatementContext;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConnection;
import org.sqlite.core.CoreStatement;
import org.sqlite.core.DB;

/**
 * Keeps one connection's prepared statements, as PostgreSQL's driver does by itself and SQLite's
 * does not. That takes the SQL of a login from 143 to 64 microseconds, and of a grant from 190 to
 * 100. It needs the driver's own classes, since JDBC has no call that resets a statement or tells
 * whether the driver has freed it. For one thread.
 */
final class SqliteStatements extends DefaultStatementBuilder {
  private static final int MAX_KEPT = 200;

  private final Map<String, PreparedStatement> idle = new HashMap<>();
  private final IdentityHashMap<Statement, String> lent = new IdentityHashMap<>();
  private @Nullable SQLiteConnection current;

  @Override
  @SuppressWarnings("ReferenceEquality")
  public PreparedStatement create(Connection pooled, String sql, StatementContext context)
      throws SQLException {
    if (!pooled.isWrapperFor(SQLiteConnection.class) || context.isReturningGeneratedKeys()) {
      return super.create(pooled, sql, context);
    }
    // The pool would close a statement that was made through it.
    SQLiteConnection connection = pooled.unwrap(SQLiteConnection.class);
    if (connection != current) {
      current = connection;
      idle.clear();
      lent.clear();
    }
    PreparedStatement statement = idle.remove(sql);
    if (statement == null) {
      statement = connection.prepareStatement(sql);
    }
    lent.put(statement, sql);
    return statement;
  }

  @Override
  public void close(Connection pooled, String template, Statement statement) throws SQLException {
    String sql = lent.remove(statement);
    // After some errors the driver has freed the statement.
    if (sql != null
        && idle.size() < MAX_KEPT
        && !idle.containsKey(sql)
        && statement instanceof PreparedStatement prepared
        && statement instanceof CoreStatement compiled
        && !compiled.pointer.isClosed()) {
      // One with rows left unread would hold the connection to an old snapshot.
      compiled.pointer.safeRunInt(DB::reset);
      prepared.clearParameters();
      prepared.clearBatch();
      prepared.setMaxRows(0);
      idle.put(sql, prepared);
    } else {
      super.close(pooled, template, statement);
    }
  }
}
