package multiverse.game.changes;

import multiverse.store.Dialect;
import multiverse.store.Rows;
import org.jdbi.v3.core.Handle;

/** Numbers for trades, parties and places in queues. */
public final class Serials {
  private Serials() {}

  /** Higher than any that was drawn before. On PostgreSQL they may be committed in any order. */
  public static long next(Handle db) {
    return Rows.number(
        db,
        Dialect.isPostgres(db)
            ? "SELECT nextval('serials')"
            : "UPDATE counters SET value = value + 1 WHERE name = 'social' RETURNING value");
  }
}
