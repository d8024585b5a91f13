package multiverse.roles.world.saving;

import it.unimi.dsi.fastutil.longs.Long2ObjectLinkedOpenHashMap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import multiverse.cluster.messages.ChangesHint;
import multiverse.cluster.messages.Epochs;
import multiverse.cluster.messages.LedgerChange;
import multiverse.cluster.messages.ScriptState;
import multiverse.cluster.messages.ScriptStates;
import multiverse.cluster.messages.Topics;
import multiverse.game.characters.PositionTable;
import multiverse.game.economy.Catalogue;
import multiverse.game.economy.Ledger;
import multiverse.game.hooks.Declined;
import multiverse.game.instances.WorldTemplates;
import multiverse.game.spawning.MobOids;
import multiverse.platform.role.RoleContext;
import multiverse.roles.world.entities.Entity;
import multiverse.roles.world.metrics.WorldMetrics;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Writes entities in batches, one batch at a time, keeping only the latest state of each. Those
 * that a hook waits for go first, in batches that are durable.
 */
public final class EntitySaver {
  /** Hears of writes that wait, and of how they ended. */
  public interface Listener {
    /** A save waits for the next call of {@link EntitySaver#write}. */
    void onQueued();

    void onRefused(Entity entity);

    void onLedgerOutcome(Entity entity, LedgerChange change, Ledger.Outcome outcome);

    /** The last state of an entity that has left is in the store. */
    void onLastSaved(long oid);
  }

  private static final Logger LOG = LogManager.getLogger();

  /** Small enough that logins get their turn at the store between batches. */
  private static final int BATCH_SIZE = 500;

  /** A batch holds its characters' locks, so it ends once it has this many changes. */
  private static final int BATCH_LEDGER_CHANGES = 128;

  private static final long RETRY_MS = 500;

  private record Due(Entity entity, boolean last, boolean endsSession) {}

  private record Writing(Due due, EntityWrite write, List<CompletableFuture<?>> awaited) {}

  private final RoleContext context;

  private final WorldTemplates templates;
  private final WorldMetrics metrics;
  private final Listener listener;
  private final Set<Long> urgent = new LinkedHashSet<>();
  private final Long2ObjectLinkedOpenHashMap<Due> queued = new Long2ObjectLinkedOpenHashMap<>();

  /** The same saves and those being written, for the thread that reports a failed shutdown. */
  private final Map<Long, Due> unsaved = new ConcurrentHashMap<>();

  private final List<Runnable> whenSaved = new ArrayList<>();
  private boolean writing;
  private boolean failing;
  private boolean abandoned;

  public EntitySaver(
      RoleContext context, WorldTemplates templates, WorldMetrics metrics, Listener listener) {
    this.context = context;

    this.templates = templates;
    this.metrics = metrics;
    this.listener = listener;
  }

  public void save(Entity entity) {
    enqueue(new Due(entity, false, false));
  }

  /**
   * Saves it if it has changed since the last call, or is moving. Returns true if it may need
   * another save without changing again.
   */
  boolean saveIfChanged(Entity entity) {
    boolean staysBehind =
        entity.saves.propertiesUnsaved
            || entity.body.trajectory().legAt(context.clock().nowMs()).isMoving();
    if (staysBehind || entity.saves.savedVersion != entity.body.version) {
      entity.saves.savedVersion = entity.body.version;
      save(entity);
    }
    return staysBehind && hasSomethingToStore(entity);
  }

  /** From now on, no script state older than its present one is stored. */
  public void noteStored(Entity entity) {
    entity.saves.storedNotice = entity.script.number();
  }

  /**
   * A later session has taken this copy's state over. Ledger changes that its own controller never
   * saw are left to that session, since the old controller could still fail over without them.
   */
  public void onSuperseded(Entity entity) {
    entity.saves.leftToNextSession = !mayStoreAll(entity);
  }

  /** For an entity that leaves. With {@code endsSession}, the session cannot be resumed. */
  public void saveLast(Entity entity, boolean endsSession) {
    enqueue(new Due(entity, true, endsSession));
  }

  /** For ledger changes, and for {@code OpenRuns.awaitingSave}. */
  public void saveNow(Entity entity) {
    save(entity);
    if (queued.containsKey(entity.oid()) && urgent.add(entity.oid()) && urgent.size() == 1) {
      context.loop().execute(this::write);
    }
  }

  /** False for a mob that a script has spawned, and until the stored properties have been read. */
  public boolean keepsPropertiesOf(Entity entity) {
    return entity.script.state().getRestored()
        && (entity.isPlayer() || MobOids.isOfSpawner(entity.oid()));
  }

  public boolean isUnsaved(long oid) {
    return unsaved.containsKey(oid);
  }

  /** Thread-safe. */
  public List<String> unsavedNames() {
    return unsaved.values().stream()
        .map(due -> due.entity.appearance)
        .map(who -> who.getName() + " (OID " + who.getOid() + ")")
        .sorted()
        .toList();
  }

  public void whenAllSaved(Runnable action) {
    whenSaved.add(action);
    write();
  }

  /** Gives up, because the store would refuse it all. */
  public void abandon() {
    abandoned = true;
    queued.clear();
    urgent.clear();
    unsaved.clear();
    metrics.saveQueue = 0;
  }

  public void write() {
    if (writing) {
      return;
    }

    List<Writing> batch = nextBatch();
    if (batch.isEmpty()) {
      if (queued.isEmpty() && !whenSaved.isEmpty()) {
        List<Runnable> actions = List.copyOf(whenSaved);
        whenSaved.clear();
        actions.forEach(Runnable::run);
      }
      return;
    }
    // Two world managers that lock rows in the same order cannot deadlock.
    batch.sort(Comparator.comparingLong(one -> one.write.save().oid()));
    writing = true;
    List<EntityWrite> writes = batch.stream().map(Writing::write).toList();
    Catalogue catalogue = templates.world().catalogue();
    long nowMs = context.clock().nowMs();
    Function<Handle, List<EntityWrite.Result>> work =
        db -> EntityWrite.run(db, catalogue, writes, nowMs);
    if (batch.stream().anyMatch(one -> !one.write.changes().isEmpty() || !one.awaited.isEmpty())) {
      context.inStoreDurably(
          "change ledger",
          work,
          results -> onWritten(batch, results),
          failure -> onFailed(batch, failure));
    } else {
      context.inStore(
          "save characters",
          work,
          results -> onWritten(batch, results),
          failure -> onFailed(batch, failure));
    }
  }

  private void enqueue(Due due) {
    Entity entity = due.entity;
    Due earlier = unsaved.get(entity.oid());
    // Until it is ready, the store may have newer properties than it has.
    if (hasSomethingToStore(entity)
        && entity.ready
        && !abandoned
        && (earlier == null || !outranks(earlier, due))) {
      queued.put(entity.oid(), due);
      unsaved.put(entity.oid(), due);
      listener.onQueued();
      metrics.saveQueue = unsaved.size();
    }
  }

  private boolean hasSomethingToStore(Entity entity) {
    return entity.isPlayer()
        || entity.script.state().getLedgerChangesCount() > 0
        || !entity.runs.awaitingSave.isEmpty()
        || (entity.saves.propertiesUnsaved && keepsPropertiesOf(entity));
  }

  private static boolean outranks(Due one, Due other) {
    return one.entity == other.entity
        ? one.last
        : Epochs.compare(one.entity.epoch, other.entity.epoch) > 0;
  }

  private List<Writing> nextBatch() {
    if (queued.isEmpty()) {
      return List.of();
    }
    List<Writing> batch = new ArrayList<>();
    boolean onlyUrgent = !urgent.isEmpty();
    int changes = 0;
    while (!(onlyUrgent ? urgent.isEmpty() : queued.isEmpty())
        && batch.size() < BATCH_SIZE
        && changes < BATCH_LEDGER_CHANGES) {
      long oid = onlyUrgent ? urgent.iterator().next() : queued.firstLongKey();
      urgent.remove(oid);
      Due due = queued.remove(oid);
      ScriptState scriptState = takeStorable(due.entity);
      if (scriptState == null) {
        // The confirmation that it lacks, or its next session, will queue it again.
        forget(due);
      } else {
        changes += scriptState.getLedgerChangesCount();
        batch.add(writing(due, scriptState));
      }
    }
    return batch;
  }

  /**
   * A ledger change may be made only once the controller holds it, or a failover could run its hook
   * again. Nor may the properties that go with it be stored without it.
   */
  private static @Nullable ScriptState takeStorable(Entity entity) {
    if (entity.saves.leftToNextSession) {
      return null;
    }
    if (mayStoreAll(entity)) {
      entity.saves.storedNotice = entity.script.number();
      return entity.script.state();
    }
    if (entity.script.confirmedNumber() < entity.saves.storedNotice) {
      return null;
    }
    entity.saves.storedNotice = entity.script.confirmedNumber();
    return entity.script.confirmed();
  }

  private static boolean mayStoreAll(Entity entity) {
    return entity.departure.sealed
        || entity
            .script
            .confirmed()
            .getLedgerChangesList()
            .containsAll(entity.script.state().getLedgerChangesList());
  }

  private Writing writing(Due due, ScriptState scriptState) {
    Entity entity = due.entity;
    List<CompletableFuture<?>> awaited = List.copyOf(entity.runs.awaitingSave);
    entity.runs.awaitingSave.clear();
    PositionTable.Save save =
        new PositionTable.Save(
            entity.appearance,
            entity.saveEpoch(),
            entity.instance(),
            entity.stoppedAt(context.clock().nowMs()),
            ScriptStates.persistentValues(scriptState),
            due.endsSession);
    return new Writing(
        due,
        new EntityWrite(save, keepsPropertiesOf(entity), scriptState.getLedgerChangesList()),
        awaited);
  }

  private void onWritten(List<Writing> batch, List<EntityWrite.Result> results) {
    failing = false;
    if (results.stream()
        .flatMap(result -> result.outcomes().stream())
        .anyMatch(outcome -> !outcome.inventories().isEmpty())) {
      context.bus().publish(Topics.SOCIAL_CHANGES, ChangesHint.getDefaultInstance());
    }
    for (int i = 0; i < batch.size() && !abandoned; i++) {
      onWritten(batch.get(i), results.get(i));
    }
    writing = false;
    write();
  }

  private void onWritten(Writing done, EntityWrite.Result result) {
    Entity entity = done.due.entity;
    forget(done.due);
    if (result.refused()) {
      metrics.refusedSaves.increment();
      listener.onRefused(entity);
    } else {
      metrics.saves.increment();
      entity.saves.propertiesUnsaved &=
          !done.write
              .save()
              .properties()
              .equals(ScriptStates.persistentValues(entity.script.state()));
      for (int i = 0; i < result.outcomes().size(); i++) {
        listener.onLedgerOutcome(entity, done.write.changes().get(i), result.outcomes().get(i));
      }
    }
    if (done.due.last) {
      listener.onLastSaved(entity.oid());
    }
    for (CompletableFuture<?> awaited : done.awaited) {
      if (result.refused()) {
        awaited.completeExceptionally(new Declined("The change was not stored"));
      } else {
        awaited.complete(null);
      }
    }
  }

  private void forget(Due due) {
    if (!queued.containsKey(due.entity.oid())) {
      unsaved.remove(due.entity.oid());
      metrics.saveQueue = unsaved.size();
    }
  }

  private void onFailed(List<Writing> batch, Throwable failure) {
    if (abandoned) {
      writing = false;
      return;
    }
    if (!failing) {
      LOG.warn("Cannot save characters, and will keep trying: {}", failure.toString());
    }
    failing = true;
    for (Writing failed : batch) {
      Entity entity = failed.due.entity;
      queued.putIfAbsent(entity.oid(), failed.due);
      entity.runs.awaitingSave.addAll(failed.awaited);
    }
    context
        .loop()
        .schedule(
            RETRY_MS,
            () -> {
              writing = false;
              write();
            });
  }
}
