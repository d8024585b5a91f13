package multiverse.game.changes;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;
import multiverse.store.Dialect;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.argument.Argument;

/**
 * Keeps other transactions away from some characters' goods, trades, friends, parties and matches
 * until the commit. A character's lock has its OID as its id. A call takes all its locks at once,
 * before it writes, and they are taken in order, so two calls cannot deadlock. Taking one again
 * waits for nothing. They are not the characters' own rows, so that saves and logins need not wait.
 *
 * <p>SQLite has one writer at a time, so there this class does nothing.
 */
public final class Locks {
  /** Names share this many locks, so that the table does not grow with every name. */
  private static final int SHARED_LOCKS = 1 << 16;

  private Locks() {}

  /** The id of the lock for something that is not a character. */
  public static long named(String name) {
    return -1L
        - Math.floorMod(Hashing.murmur3_32_fixed().hashString(name, UTF_8).asInt(), SHARED_LOCKS);
  }

  public static void take(Handle db, Collection<Long> ids) {
    if (ids.isEmpty() || !Dialect.isPostgres(db)) {
      return;
    }
    long[] sorted = ids.stream().mapToLong(Long::longValue).sorted().distinct().toArray();
    Argument array = (position, statement, unused) -> statement.setObject(position, sorted);
    // The update locks a row that exists, even though it changes none.
    db.execute(
        "INSERT INTO locks (id) SELECT unnest(?) ON CONFLICT (id) DO UPDATE SET id = excluded.id"
            + " WHERE FALSE",
        array);
  }

  /**
   * For ids that must be read first, such as a party's members, and that may change while it waits.
   * It then gives its locks back and starts again, since adding to them would break their order.
   */
  public static void takeAllOf(Handle db, Supplier<? extends Collection<Long>> concerned) {
    if (!Dialect.isPostgres(db)) {
      return;
    }
    Set<Long> ids = new HashSet<>(concerned.get());
    db.execute("SAVEPOINT unlocked");
    take(db, ids);
    while (ids.addAll(concerned.get())) {
      db.execute("ROLLBACK TO unlocked");
      take(db, ids);
    }
    db.execute("RELEASE unlocked");
  }
}
