package multiverse.roles.mob;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import multiverse.game.instances.InstanceChange;
import multiverse.platform.role.RoleContext;
import multiverse.roles.mob.MobTable.Row;
import org.jspecify.annotations.Nullable;

/**
 * One role's copy of the stored list of spawned and despawned mobs. A change counts here at once
 * and is stored afterwards, so mobs go on living and dying while the database is away.
 */
final class StoredMobs {
  private static final long POLL_MS = 1000;
  private static final long PURGE_MS = 60_000;
  private static final int BATCH_SIZE = 500;

  private final RoleContext context;
  private final Consumer<Row> onNews;
  private final Consumer<Row> onStored;
  private final Map<Long, Map<Long, Row>> byInstance = new LinkedHashMap<>();
  private final Map<Long, Row> unsaved = new LinkedHashMap<>();
  private final List<Runnable> awaitingRead = new ArrayList<>();

  /** Instances that may have been destroyed since {@link #forgetInstances} last looked. */
  private final Set<Long> toReview = new HashSet<>();

  /** While it reads the whole table again, the mobs that it has met there. */
  private @Nullable Set<Long> reread;

  private long version;
  private long deletedVersion;
  private boolean busy;
  private boolean failing;

  /**
   * {@code onNews} gets a row that a peer has changed, or that has gone from the store, and {@code
   * onStored} one of this role's own.
   */
  StoredMobs(RoleContext context, Consumer<Row> onNews, Consumer<Row> onStored) {
    this.context = context;
    this.onNews = onNews;
    this.onStored = onStored;
  }

  void start() {
    context.loop().every(POLL_MS, this::exchange);
    context.loop().every(PURGE_MS, this::purge);
  }

  @Nullable Row get(long instance, long oid) {
    return byInstance.getOrDefault(instance, Map.of()).get(oid);
  }

  List<Row> in(long instance) {
    return List.copyOf(byInstance.getOrDefault(instance, Map.of()).values());
  }

  /** Changes nothing if a row is known that this one does not replace. */
  void put(Row row) {
    if (merge(row)) {
      unsaved.put(row.oid(), row);
      exchangeSoon();
    }
  }

  boolean isStored(long oid) {
    return !unsaved.containsKey(oid);
  }

  boolean isAllStored() {
    return unsaved.isEmpty();
  }

  /** Runs the action once this copy has all that is in the store now. */
  void whenCurrent(Runnable action) {
    awaitingRead.add(action);
    exchangeSoon();
  }

  void review(InstanceChange change) {
    toReview.addAll(change.isPartial() ? byInstance.keySet() : change.ids());
  }

  void forgetInstances(LongPredicate isDestroyed) {
    for (long instance : toReview) {
      Map<Long, Row> rows = isDestroyed.test(instance) ? byInstance.remove(instance) : null;
      if (rows != null) {
        unsaved.keySet().removeAll(rows.keySet());
      }
    }
    toReview.clear();
  }

  private boolean merge(Row row) {
    Row known = get(row.instance(), row.oid());
    if (known != null && (!row.replaces(known) || row.equals(known))) {
      return false;
    }
    toReview.add(row.instance());
    byInstance.computeIfAbsent(row.instance(), unused -> new LinkedHashMap<>()).put(row.oid(), row);
    return true;
  }

  private void exchangeSoon() {
    if (!failing) {
      exchange();
    }
  }

  /** Writes some of its own changes, and reads everyone's. */
  private void exchange() {
    if (busy) {
      return;
    }
    busy = true;
    List<Row> batch = unsaved.values().stream().limit(BATCH_SIZE).toList();
    int served = awaitingRead.size();
    long after = version;
    context.inStore(
        "keep mobs",
        db -> {
          MobTable.write(db, batch);
          return MobTable.readAfter(db, after, BATCH_SIZE);
        },
        page -> onExchanged(batch, page, served),
        failure -> {
          busy = false;
          failing = true;
        });
  }

  private void onExchanged(List<Row> batch, MobTable.Page page, int served) {
    boolean isCurrent = read(page);
    for (Row row : batch) {
      unsaved.remove(row.oid(), row);
      onStored.accept(row);
    }
    if (isCurrent) {
      List<Runnable> due = List.copyOf(awaitingRead.subList(0, served));
      awaitingRead.subList(0, served).clear();
      due.forEach(Runnable::run);
    }
    busy = false;
    failing = false;
    if (!isCurrent || !unsaved.isEmpty() || !awaitingRead.isEmpty()) {
      exchange();
    }
  }

  /** Returns true if the store has no more. */
  private boolean read(MobTable.Page page) {
    if (page.deletedVersion() > Math.max(version, deletedVersion)) {
      deletedVersion = page.deletedVersion();
      version = 0;
      reread = new HashSet<>();
      return false;
    }
    version = page.lastVersion();
    for (Row row : page.rows()) {
      if (reread != null) {
        reread.add(row.oid());
      }
      Row own = unsaved.get(row.oid());
      if ((own == null || !own.replaces(row)) && merge(row)) {
        onNews.accept(row);
      }
    }
    if (page.rows().size() == BATCH_SIZE) {
      return false;
    }
    if (reread != null) {
      dropAllBut(reread);
      reread = null;
    }
    return true;
  }

  private void dropAllBut(Set<Long> stored) {
    for (Map<Long, Row> rows : List.copyOf(byInstance.values())) {
      for (Row row : List.copyOf(rows.values())) {
        if (!stored.contains(row.oid()) && isStored(row.oid())) {
          rows.remove(row.oid());
          onNews.accept(row);
        }
      }
    }
  }

  private void purge() {
    long nowMs = context.clock().nowMs();
    byInstance.values().forEach(rows -> rows.values().removeIf(row -> row.isSpent(nowMs)));
    context.inStore(
        "purge mobs",
        db -> {
          MobTable.purge(db, nowMs);
          return true;
        },
        done -> {},
        failure -> {});
  }
}
