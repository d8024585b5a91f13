package multiverse.roles.proxy.limits;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import multiverse.game.accounts.AccountSettings;
import multiverse.platform.role.RoleContext;
import multiverse.platform.role.RoleSettings;
import multiverse.settings.Settings;
import org.jspecify.annotations.Nullable;

/**
 * A proxy's places for players, and the line for them. A place belongs to a character, not to a
 * link, so one who resumes does not queue again. Shared by the shards, and thread-safe.
 */
public final class Capacity {
  private static final long ADVANCE_MS = 250;
  private static final long NOTICE_MS = 2000;

  /** When a raised limit frees a long line, those inside should not notice. */
  private static final int MAX_TURNS_AT_ONCE = 200;

  /** Called on any thread, under the lock, so it may only pass the news to its own loop. */
  public interface Waiter {
    void onTurn(Reservation reservation);

    void onNotice(int place, int length);

    /** A later login of the character has taken over its place in the line. */
    void onReplaced();
  }

  /** One session's hold on its character's place. */
  public final class Reservation {
    private final long oid;
    private boolean held = true;

    private Reservation(long oid) {
      this.oid = oid;
      holders.add(oid);
    }

    /** Only the first call counts. */
    public void release() {
      synchronized (Capacity.this) {
        if (held) {
          held = false;
          holders.remove(oid);
        }
      }
    }
  }

  private static final class Spot {
    final Waiter waiter;
    long noticeDueMs = Long.MIN_VALUE;

    Spot(Waiter waiter) {
      this.waiter = waiter;
    }
  }

  public volatile int maxUsers;
  public volatile int maxWaiting;
  public volatile String fullText = "the world is full";

  private final Multiset<Long> holders = HashMultiset.create();
  private final Map<Long, Spot> line = new LinkedHashMap<>();
  private long joins;

  public Capacity(Settings settings) {
    maxUsers = settings.get(RoleSettings.MAX_USERS);
    maxWaiting = settings.get(AccountSettings.MAX_QUEUED_LOGINS);
  }

  /** Call it on the loop that is to move the line. */
  public void start(RoleContext context) {
    context.loop().every(ADVANCE_MS, () -> advance(context.clock().nowMs()));
  }

  /** Null if the character must wait. Operators never do, or they could not mend a full world. */
  public synchronized @Nullable Reservation tryTake(long oid, boolean operator) {
    return operator || holders.contains(oid) || (line.isEmpty() && hasRoom())
        ? new Reservation(oid)
        : null;
  }

  /** Returns false if the line is full too. */
  public synchronized boolean join(long oid, Waiter waiter) {
    if (line.size() >= maxWaiting && !line.containsKey(oid)) {
      return false;
    }
    joins++;
    Spot earlier = line.put(oid, new Spot(waiter));
    if (earlier != null) {
      earlier.waiter.onReplaced();
    }
    return true;
  }

  public synchronized void leave(long oid, Waiter waiter) {
    line.computeIfPresent(oid, (unused, spot) -> spot.waiter.equals(waiter) ? null : spot);
  }

  /** Gives free places to the head of the line, and tells the rest where they stand. */
  private synchronized void advance(long nowMs) {
    Iterator<Map.Entry<Long, Spot>> heads = line.entrySet().iterator();
    for (int turns = 0; turns < MAX_TURNS_AT_ONCE && heads.hasNext() && hasRoom(); turns++) {
      Map.Entry<Long, Spot> head = heads.next();
      head.getValue().waiter.onTurn(new Reservation(head.getKey()));
      heads.remove();
    }
    int place = 0;
    for (Spot spot : line.values()) {
      place++;
      if (nowMs >= spot.noticeDueMs) {
        spot.noticeDueMs = nowMs + NOTICE_MS;
        spot.waiter.onNotice(place, line.size());
      }
    }
  }

  public synchronized int freePlaces() {
    return Math.max(0, maxUsers - holders.elementSet().size() - line.size());
  }

  public synchronized int waiting() {
    return line.size();
  }

  public synchronized long joins() {
    return joins;
  }

  private boolean hasRoom() {
    return holders.elementSet().size() < maxUsers;
  }
}
