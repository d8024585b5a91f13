package multiverse.roles.proxy.relay;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import multiverse.cluster.messages.Topics;
import multiverse.game.characters.SessionTable;
import multiverse.platform.role.Loop;
import multiverse.platform.role.RoleContext;

/**
 * Notes regularly in the store that a shard's sessions are still open. A resume token expires when
 * those notes stop, even if the proxy has died. The store replies which characters are deleted.
 */
public final class SessionRenewal {

  private static final long SWEEP_MS = 2000;
  private static final int BATCH_SIZE = 500;

  private static final class Session {
    final long oid;
    final long number;
    final Runnable onDeleted;
    long dueMs;

    Session(long oid, long number, Runnable onDeleted, long dueMs) {
      this.oid = oid;
      this.number = number;
      this.onDeleted = onDeleted;
      this.dueMs = dueMs;
    }
  }

  private final RoleContext context;
  private final Map<Long, Session> byOid = new HashMap<>();
  private boolean writing;

  public SessionRenewal(RoleContext context) {
    this.context = context;
  }

  public void start() {
    context.loop().every(SWEEP_MS, this::renewDue);
    context.bus().subscribe(Topics.DELETIONS, hint -> renewEarly(hint.getOid()));
  }

  /** For a character that may have been deleted. */
  public void renewEarly(long oid) {
    Session session = byOid.get(oid);
    if (session != null) {
      session.dueMs = Long.MIN_VALUE;
      renewDue();
    }
  }

  /** Renews the session until the result is cancelled, or a later one of the character comes. */
  public Loop.Timer keep(long oid, long number, Runnable onDeleted) {
    Session known = byOid.get(oid);
    Session session =
        new Session(oid, number, onDeleted, context.clock().nowMs() + SessionTable.RENEWAL_MS);
    if (known == null || known.number <= number) {
      byOid.put(oid, session);
    }
    return () -> byOid.remove(oid, session);
  }

  private void renewDue() {
    if (writing) {
      return;
    }
    long nowMs = context.clock().nowMs();
    List<Session> batch =
        byOid.values().stream()
            .filter(session -> session.dueMs <= nowMs)
            .limit(BATCH_SIZE)
            .toList();
    if (batch.isEmpty()) {
      return;
    }
    SortedMap<Long, Long> numbers = new TreeMap<>();
    for (Session session : batch) {
      numbers.put(session.oid, session.number);
      session.dueMs = nowMs + SessionTable.RENEWAL_MS;
    }
    writing = true;
    context.inStore(
        "renew sessions",
        db -> SessionTable.renew(db, numbers, nowMs),
        this::onRenewed,
        failure -> {
          writing = false;
          batch.forEach(session -> session.dueMs = nowMs);
        });
  }

  private void onRenewed(List<Long> deletedOids) {
    writing = false;
    for (long oid : deletedOids) {
      Session session = byOid.remove(oid);
      if (session != null) {
        session.onDeleted.run();
      }
    }
    renewDue();
  }
}
