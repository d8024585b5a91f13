package multiverse.game.accounts;

import java.util.List;
import java.util.Optional;
import multiverse.store.Rows;
import org.jdbi.v3.core.Handle;

/**
 * Ends everything that an account has been let into. Sign-outs are numbered, and whatever admits an
 * account notes the latest number, so no clocks are compared.
 */
public final class SignOutTable {
  /** {@code cause} is for the player to read. */
  public record SignOut(long accountId, long number, String cause) {}

  private SignOutTable() {}

  /** Kills the account's tickets and resume tokens, and returns how many characters it has. */
  public static int signOut(Handle db, long accountId, String cause) {
    long number =
        Rows.number(
            db, "UPDATE counters SET value = value + 1 WHERE name = 'sign_outs' RETURNING value");
    db.execute(
        """
        INSERT INTO sign_outs (account_id, number, cause) VALUES (?, ?, ?)
        ON CONFLICT (account_id) DO UPDATE SET number = excluded.number, cause = excluded.cause""",
        accountId,
        number,
        cause);
    return db.execute(
        "UPDATE characters SET ticket_hash = NULL, resume_hash = NULL, used_resume_hash = NULL WHERE account_id = ?",
        accountId);
  }

  public static long latestNumber(Handle db) {
    return Rows.number(db, "SELECT value FROM counters WHERE name = 'sign_outs'");
  }

  /** Of the account's latest sign-out; 0 if it has had none. */
  public static long numberOf(Handle db, long accountId) {
    return Rows.number(
        db, "SELECT COALESCE(MAX(number), 0) FROM sign_outs WHERE account_id = ?", accountId);
  }

  /** Makes later numbers higher than this one. */
  public static void skipTo(Handle db, long number) {
    db.execute(
        "UPDATE counters SET value = ? WHERE name = 'sign_outs' AND value < ?", number, number);
  }

  /** The cause, if the account has been signed out since that number. */
  public static Optional<String> since(Handle db, long number, long accountId) {
    return db.select(
            "SELECT cause FROM sign_outs WHERE account_id = ? AND number > ?", accountId, number)
        .map((row, unused) -> row.getString(1))
        .findOne();
  }

  /** Oldest first. */
  public static List<SignOut> allSince(Handle db, long number) {
    return db.select("SELECT * FROM sign_outs WHERE number > ? ORDER BY number", number)
        .map(
            (row, unused) ->
                new SignOut(
                    row.getLong("account_id"), row.getLong("number"), row.getString("cause")))
        .list();
  }
}
