package multiverse.game.accounts;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import multiverse.store.Rows;
import org.jdbi.v3.core.Handle;

/** Accounts that have names. Methods that change one return false if there is no such account. */
public final class AccountTable {
  /** The hash is empty unless this database has the account's password. */
  public record Account(long id, String name, String passwordHash, boolean operator) {}

  private AccountTable() {}

  /** Returns false if the name has a password already. */
  public static boolean create(
      Handle db, long id, String name, String passwordHash, boolean operator) {
    return db.execute(
            """
            INSERT INTO accounts (id, name, password_hash, operator) VALUES (?, ?, ?, ?)
            ON CONFLICT (id) DO UPDATE SET password_hash = excluded.password_hash, operator = excluded.operator
            WHERE accounts.password_hash = ''""",
            id,
            name,
            passwordHash,
            operator)
        == 1;
  }

  /**
   * Keeps the name of an account whose password is elsewhere. Empty if another name has its id,
   * which a player who may choose names could have brought about.
   */
  public static Optional<Account> note(Handle db, AccountName name) {
    return find(db, name.id())
        .or(
            () -> {
              db.execute(
                  "INSERT INTO accounts (id, name, password_hash, operator) VALUES (?, ?, '', FALSE) ON CONFLICT (id) DO NOTHING",
                  name.id(),
                  name.text());
              return find(db, name.id());
            })
        .filter(account -> new AccountName(account.name()).key().equals(name.key()));
  }

  /** Deleted ones count, so that a player cannot make a public world look private again. */
  public static boolean hasAny(Handle db) {
    return Rows.exist(
        db, "SELECT 1 FROM accounts UNION ALL SELECT 1 FROM deleted_accounts LIMIT 1");
  }

  /** Also true for an account that is known only by its characters. */
  public static boolean isKnown(Handle db, long id) {
    return find(db, id).isPresent() || !characterOids(db, id).isEmpty();
  }

  /** A deleted account's name stays taken, so that nobody can pass for its owner. */
  public static boolean isTaken(Handle db, long id) {
    return isKnown(db, id) || deletionNumber(db, id) != 0;
  }

  /** Of the sign-out that last deleted the account; 0 if none has. */
  public static long deletionNumber(Handle db, long id) {
    return Rows.number(
        db, "SELECT COALESCE(MAX(number), 0) FROM deleted_accounts WHERE account_id = ?", id);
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

  /** Waits for a change that is under way. False if the hash is no longer the one that was read. */
  public static boolean lockUnchanged(Handle db, Account account) {
    return db.execute(
            "UPDATE accounts SET name = name WHERE id = ? AND password_hash = ?",
            account.id(),
            account.passwordHash())
        == 1;
  }

  static boolean setPassword(Handle db, long id, String passwordHash) {
    return db.execute("UPDATE accounts SET password_hash = ? WHERE id = ?", passwordHash, id) == 1;
  }

  static boolean setOperator(Handle db, long id, boolean operator) {
    return db.execute("UPDATE accounts SET operator = ? WHERE id = ?", operator, id) == 1;
  }

  static List<Long> characterOids(Handle db, long id) {
    return Rows.numbers(db, "SELECT oid FROM characters WHERE account_id = ?", id);
  }

  static void delete(Handle db, long id, long signOutNumber) {
    db.execute("DELETE FROM accounts WHERE id = ?", id);
    db.execute(
        """
        INSERT INTO deleted_accounts (account_id, number) VALUES (?, ?)
        ON CONFLICT (account_id) DO UPDATE SET number = excluded.number""",
        id,
        signOutNumber);
  }

  private static Account account(ResultSet row) throws SQLException {
    return new Account(
        row.getLong("id"),
        row.getString("name"),
        row.getString("password_hash"),
        row.getBoolean("operator"));
  }
}
