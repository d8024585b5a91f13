package multiverse.game.accounts;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import multiverse.cluster.messages.MasterSignOut;
import multiverse.cluster.messages.MasterSignOutBatch;
import multiverse.store.Rows;
import multiverse.wire.Frames;
import org.jdbi.v3.core.Handle;

/**
 * Copies the sign-outs of a master that runs alone into a world's database. Each takes effect once,
 * whether a delivery or a token brings it, in whatever order and however often.
 */
public final class MasterSignOuts {
  private static final int MAX_BATCH_SIZE = 100;

  /** Leaves room in a client's frame for the encryption's Base64. */
  private static final int MAX_BATCH_BYTES = Frames.MAX_CLIENT_FRAME_BYTES / 2;

  private MasterSignOuts() {}

  /** At the master: as many as fit in one delivery. */
  public static MasterSignOutBatch read(Handle db, long afterNumber) {
    List<MasterSignOut> next =
        db.select(
                """
                SELECT s.account_id, s.number, s.cause, b.name, b.reason, d.number AS deletion_number
                FROM sign_outs s LEFT JOIN bans b ON b.account_id = s.account_id AND NOT b.by_master
                LEFT JOIN deleted_accounts d ON d.account_id = s.account_id
                WHERE s.number > ? ORDER BY s.number LIMIT ?""",
                afterNumber,
                MAX_BATCH_SIZE)
            .map((row, unused) -> signOut(row))
            .list();
    MasterSignOutBatch.Builder batch = MasterSignOutBatch.newBuilder().setAfterNumber(afterNumber);
    int bytes = 0;
    for (MasterSignOut signOut : next) {
      bytes += signOut.getSerializedSize();
      if (bytes > MAX_BATCH_BYTES) {
        break;
      }
      batch.addSignOuts(signOut);
    }
    return batch.build();
  }

  /** At a world. Returns the OIDs of the characters that it deleted. */
  public static List<Long> apply(Handle db, MasterSignOutBatch batch) {
    List<Long> deletedOids = new ArrayList<>();
    long lastNumber = 0;
    for (MasterSignOut signOut : batch.getSignOutsList()) {
      deletedOids.addAll(apply(db, signOut));
      lastNumber = signOut.getNumber();
    }
    db.execute(
        "UPDATE counters SET value = ? WHERE name = 'master_sign_outs' AND value >= ? AND value < ?",
        lastNumber,
        batch.getAfterNumber(),
        lastNumber);
    return deletedOids;
  }

  /** The world has every sign-out up to this one. */
  public static long receivedNumber(Handle db) {
    return Rows.number(db, "SELECT value FROM counters WHERE name = 'master_sign_outs'");
  }

  /**
   * A token can overtake the delivery of its account's sign-out, which must not then end the new
   * session or delete the new characters. The master gave the token, so the account is not banned.
   */
  static void catchUp(Handle db, long accountId, Token.AtMaster atMaster) {
    if (atMaster.ownNumber() > 0 && since(db, atMaster.ownNumber() - 1, accountId).isEmpty()) {
      apply(
          db,
          MasterSignOut.newBuilder()
              .setAccountId(accountId)
              .setNumber(atMaster.ownNumber())
              .setDeletionNumber(atMaster.deletionNumber())
              .setCause("the master signed the account out")
              .build());
    }
  }

  /** The cause, if the master has signed the account out since that number of its own. */
  static Optional<String> since(Handle db, long number, long accountId) {
    return db.select(
            "SELECT cause FROM master_sign_outs WHERE account_id = ? AND number > ?",
            accountId,
            number)
        .map((row, unused) -> row.getString(1))
        .findOne();
  }

  private static List<Long> apply(Handle db, MasterSignOut signOut) {
    long id = signOut.getAccountId();
    if (db.execute(
            """
            INSERT INTO master_sign_outs (account_id, number, deletion_number, cause) VALUES (?, ?, 0, ?)
            ON CONFLICT (account_id) DO UPDATE SET number = excluded.number, cause = excluded.cause
            WHERE master_sign_outs.number < excluded.number""",
            id,
            signOut.getNumber(),
            signOut.getCause())
        == 0) {
      return List.of();
    }
    boolean isNewlyDeleted =
        db.execute(
                "UPDATE master_sign_outs SET deletion_number = ? WHERE account_id = ? AND deletion_number < ?",
                signOut.getDeletionNumber(),
                id,
                signOut.getDeletionNumber())
            == 1;
    List<Long> deletedOids = isNewlyDeleted ? AccountChanges.delete(db, id) : List.of();
    if (signOut.hasBan()) {
      MasterSignOut.Ban ban = signOut.getBan();
      BanTable.put(db, new BanTable.Ban(id, ban.getName(), ban.getReason(), true));
    } else {
      BanTable.remove(db, id, true);
    }
    SignOutTable.signOut(db, id, signOut.getCause());
    return deletedOids;
  }

  private static MasterSignOut signOut(ResultSet row) throws SQLException {
    MasterSignOut.Builder signOut =
        MasterSignOut.newBuilder()
            .setAccountId(row.getLong("account_id"))
            .setNumber(row.getLong("number"))
            .setCause(row.getString("cause"))
            .setDeletionNumber(row.getLong("deletion_number"));
    if (row.getString("name") != null) {
      signOut.getBanBuilder().setName(row.getString("name")).setReason(row.getString("reason"));
    }
    return signOut.build();
  }
}
