package multiverse.game.accounts;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import multiverse.store.Rows;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Password accounts. Methods that change one return false if there is no such account. */
public final class AccountTable {
  /** {@code banReason} is null unless the account is banned. */
  public record Account(
      long id, String name, String passwordHash, boolean operator, @Nullable String banReason) {}

  private AccountTable() {}

  /** Returns false if the name is taken. */
  public static boolean create(
      Handle db, long id, String name, String passwordHash, boolean operator) {
    return db.execute(
            "INSERT INTO accounts (id, name, password_hash, operator) VALUES (?, ?, ?, ?) ON CONFLICT (id) DO NOTHING",
            id,
            name,
            passwordHash,
            operator)
        == 1;
  }

  public static boolean hasAny(Handle db) {
    return Rows.exist(db, "SELECT 1 FROM accounts LIMIT 1");
  }

  public static Optional<Account> find(Handle db, long id) {
    return db.select("SELECT * FROM accounts WHERE id = ?", id)
        .map((row, unused) -> account(row))
        .findOne();
  }

  /** A page of accounts whose ids are above {@code afterId}, in the order of their ids. */
  public static List<Account> page(Handle db, long afterId, int size) {
    return db.select("SELECT * FROM accounts WHERE id > ? ORDER BY id LIMIT ?", afterId, size)
        .map((row, unused) -> account(row))
        .list();
  }

  public static boolean setPassword(Handle db, long id, String passwordHash) {
    return db.execute("UPDATE accounts SET password_hash = ? WHERE id = ?", passwordHash, id) == 1;
  }

  public static boolean setOperator(Handle db, long id, boolean operator) {
    return db.execute("UPDATE accounts SET operator = ? WHERE id = ?", operator, id) == 1;
  }

  public static boolean ban(Handle db, long id, String reason) {
    return db.execute("UPDATE accounts SET ban_reason = ? WHERE id = ?", reason, id) == 1;
  }

  public static boolean unban(Handle db, long id) {
    return db.execute("UPDATE accounts SET ban_reason = NULL WHERE id = ?", id) == 1;
  }

  /** What a banned player is told. */
  public static String banText(String reason) {
    return "the account is banned" + (reason.isEmpty() ? "" : ": " + reason);
  }

  private static Account account(ResultSet row) throws SQLException {
    return new Account(
        row.getLong("id"),
        row.getString("name"),
        row.getString("password_hash"),
        row.getBoolean("operator"),
        row.getString("ban_reason"));
  }
}
