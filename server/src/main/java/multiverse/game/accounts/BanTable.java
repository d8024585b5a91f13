package multiverse.game.accounts;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import multiverse.platform.text.OneLine;
import org.jdbi.v3.core.Handle;

/** Bans, of accounts of every kind. A ban outlasts its account. */
public final class BanTable {
  /** {@code byMaster} marks a world's copy of a ban at a master that runs alone. */
  public record Ban(long accountId, String name, String reason, boolean byMaster) {
    /** What the player is told. */
    public String text() {
      return "the account is banned" + (reason.isEmpty() ? "" : ": " + reason);
    }
  }

  private static final int MAX_REASON_CHARACTERS = 200;

  private BanTable() {}

  /** Throws IllegalArgumentException unless a ban may give this reason. */
  public static String checkedReason(String reason) {
    if (reason.codePointCount(0, reason.length()) > MAX_REASON_CHARACTERS || !OneLine.is(reason)) {
      throw new IllegalArgumentException(
          "a reason is one line of at most " + MAX_REASON_CHARACTERS + " characters");
    }
    return reason.strip();
  }

  /** This database's own ban, or else, if they count, the master's. */
  public static Optional<Ban> find(Handle db, long accountId, boolean mastersCount) {
    return db
        .select("SELECT * FROM bans WHERE account_id = ? ORDER BY by_master", accountId)
        .map((row, unused) -> ban(row))
        .list()
        .stream()
        .filter(ban -> mastersCount || !ban.byMaster())
        .findFirst();
  }

  /** By name. */
  public static List<Ban> list(Handle db, int limit) {
    return db.select("SELECT * FROM bans ORDER BY name, by_master LIMIT ?", limit)
        .map((row, unused) -> ban(row))
        .list();
  }

  static void put(Handle db, Ban ban) {
    db.execute(
        """
        INSERT INTO bans (account_id, by_master, name, reason) VALUES (?, ?, ?, ?)
        ON CONFLICT (account_id, by_master) DO UPDATE SET reason = excluded.reason""",
        ban.accountId(),
        ban.byMaster(),
        ban.name(),
        ban.reason());
  }

  static boolean remove(Handle db, long accountId, boolean byMaster) {
    return db.execute(
            "DELETE FROM bans WHERE account_id = ? AND by_master = ?", accountId, byMaster)
        == 1;
  }

  private static Ban ban(ResultSet row) throws SQLException {
    return new Ban(
        row.getLong("account_id"),
        row.getString("name"),
        row.getString("reason"),
        row.getBoolean("by_master"));
  }
}
