package multiverse.simulation.harness;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import org.jdbi.v3.core.statement.DefaultStatementBuilder;
import org.jdbi.v3.core.statement.StatementContext;

/** Reuses prepared statements, since preparing them took a fifth of a storm's time. */
final class StatementCache extends DefaultStatementBuilder {
  private final Map<String, PreparedStatement> idle = new HashMap<>();
  private final Map<Statement, String> inUse = new HashMap<>();

  @Override
  public PreparedStatement create(Connection connection, String sql, StatementContext context)
      throws SQLException {
    if (context.isReturningGeneratedKeys()) {
      return super.create(connection, sql, context);
    }
    PreparedStatement cached = idle.remove(sql);
    PreparedStatement statement = cached == null ? super.create(connection, sql, context) : cached;
    inUse.put(statement, sql);
    return statement;
  }

  @Override
  public void close(Connection connection, String template, Statement statement)
      throws SQLException {
    String sql = inUse.remove(statement);
    if (sql == null
        || statement.isClosed()
        || idle.putIfAbsent(sql, (PreparedStatement) statement) != null) {
      super.close(connection, template, statement);
    }
  }
}
