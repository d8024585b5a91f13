package multiverse.game.accounts;

import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** Keys that a world makes for itself. */
public final class SecretTable {
  private SecretTable() {}

  public static Optional<byte[]> find(Handle db, String name) {
    return db.select("SELECT value FROM secrets WHERE name = ?", name)
        .map((row, unused) -> row.getBytes(1))
        .findOne();
  }

  /** Stores the candidate unless another process got there first, and returns the winner. */
  public static byte[] agreeOn(Handle db, String name, byte[] candidate) {
    db.execute(
        "INSERT INTO secrets (name, value) VALUES (?, ?) ON CONFLICT (name) DO NOTHING",
        name,
        candidate);
    return find(db, name).orElseThrow();
  }
}
