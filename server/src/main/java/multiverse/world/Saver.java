package multiverse.world;

import it.unimi.dsi.fastutil.longs.Long2ObjectLinkedOpenHashMap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import multiverse.messages.Dossiers;
import multiverse.runtime.RoleContext;
import multiverse.spawning.MobOids;
import multiverse.tables.PositionTable;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/** Writes characters in batches, one batch at a time, keeping only the latest state of each. */
final class Saver {
  private static final Logger LOG = LogManager.getLogger();

  /** Small enough that logins get their turn at the store between batches. */
  private static final int BATCH_SIZE = 500;

  private static final long RETRY_MS = 500;

  private final RoleContext context;
  private final String managerId;
  private final WorldFigures figures;
  private final Consumer<PositionTable.Save> onRefused;
  private final Long2ObjectLinkedOpenHashMap<PositionTable.Save> queued =
      new Long2ObjectLinkedOpenHashMap<>();

  /** The same saves and those being written, for the thread that reports a failed shutdown. */
  private final Map<Long, PositionTable.Save> unsaved = new ConcurrentHashMap<>();

  private final List<Runnable> whenSaved = new ArrayList<>();
  private boolean writing;
  private boolean failing;

  Saver(
      RoleContext context,
      String managerId,
      WorldFigures figures,
      Consumer<PositionTable.Save> onRefused) {
    this.context = context;
    this.managerId = managerId;
    this.figures = figures;
    this.onRefused = onRefused;
  }

  void save(Entity entity, boolean left) {
    boolean propertiesDue = entity.propertiesUnsaved && entity.dossier.getRestored();
    if (entity.isPlayer() || (propertiesDue && MobOids.isOfSpawner(entity.oid()))) {
      entity.propertiesUnsaved = false;
      PositionTable.Save save =
          new PositionTable.Save(
              entity.appearance,
              entity.epoch,
              entity.placement.getInstance(),
              entity.stoppedAt(context.clock().nowMs()),
              Dossiers.persistentValues(entity.dossier),
              left);
      queued.put(save.oid(), save);
      unsaved.put(save.oid(), save);
      figures.saveQueue = unsaved.size();
    }
  }

  /** Thread-safe. */
  List<String> unsavedNames() {
    return unsaved.values().stream()
        .map(save -> save.who().getName() + " (OID " + save.oid() + ")")
        .sorted()
        .toList();
  }

  void whenAllSaved(Runnable action) {
    whenSaved.add(action);
    write();
  }

  /** Gives up, because the store would refuse it all. */
  void abandon() {
    queued.clear();
    unsaved.clear();
    figures.saveQueue = 0;
  }

  void write() {
    if (writing) {
      return;
    }
    if (queued.isEmpty()) {
      whenSaved.forEach(Runnable::run);
      whenSaved.clear();
      return;
    }
    List<PositionTable.Save> batch = new ArrayList<>();
    while (!queued.isEmpty() && batch.size() < BATCH_SIZE) {
      batch.add(queued.removeFirst());
    }
    // Two world managers that lock rows in the same order cannot deadlock.
    batch.sort(Comparator.comparingLong(PositionTable.Save::oid));
    writing = true;
    context.inStore(
        "save characters",
        db -> PositionTable.save(db, managerId, batch),
        refused -> onWritten(batch, refused),
        failure -> onFailed(batch, failure));
  }

  private void onWritten(List<PositionTable.Save> batch, List<PositionTable.Save> refused) {
    writing = false;
    failing = false;
    batch.forEach(save -> unsaved.remove(save.oid(), save));
    figures.saveQueue = unsaved.size();
    figures.saves.add(batch.size() - refused.size());
    figures.refusedSaves.add(refused.size());
    refused.forEach(onRefused);
    write();
  }

  private void onFailed(List<PositionTable.Save> batch, Throwable failure) {
    if (!failing) {
      LOG.warn("Cannot save characters, and will keep trying: {}", failure.toString());
    }
    failing = true;
    batch.stream()
        .filter(save -> unsaved.containsKey(save.oid()))
        .forEach(save -> queued.putIfAbsent(save.oid(), save));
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
