package multiverse.mob;

import it.unimi.dsi.fastutil.longs.Long2ObjectLinkedOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.LongPredicate;
import multiverse.definition.Extent;
import multiverse.definition.Spawner;
import multiverse.definition.Template;
import multiverse.definition.WorldDefinition;
import multiverse.geometry.Motion;
import multiverse.messages.SpawnOrder;
import multiverse.runtime.Loop;
import multiverse.spawning.MobOids;
import multiverse.spawning.SpawnOrders;
import multiverse.tables.MobTable;
import multiverse.tables.MobTable.Row;
import org.jspecify.annotations.Nullable;

/**
 * The entities that should be in the world, by the script and the register, and this role's share
 * of them. A mob that now belongs to a peer keeps walking here until the peer takes it.
 */
final class Herd implements Mob.Keeper {
  private static final int MAX_SPAWNED = 100_000;
  private static final long MIN_ABSENCE_MS = 200;

  /** Time for two roles that both think a mob is theirs to hear each other's heartbeats. */
  private static final long RECLAIM_PAUSE_MS = 1000;

  /** One instance's slots, by OID. */
  private record Pasture(WorldDefinition world, Long2ObjectMap<Slot> slots) {}

  private final Habitat habitat;
  private final Register register;
  private final LongPredicate isOwnShare;
  private final Map<Long, Pasture> pastures = new LinkedHashMap<>();
  private final Long2ObjectMap<Mob> mobs = new Long2ObjectLinkedOpenHashMap<>();

  /** Slots that stay empty until their timers run. */
  private final Long2ObjectMap<Loop.Timer> vacant = new Long2ObjectOpenHashMap<>();

  /** How many of the mobs here were spawned by a script. */
  private int spawnedCount;

  Herd(Habitat habitat, Register register, LongPredicate isOwnShare) {
    this.habitat = habitat;
    this.register = register;
    this.isOwnShare = isOwnShare;
  }

  /** Opens an instance, or reloads it. Mobs that would spawn as before stay where they are. */
  void open(long instance, WorldDefinition world) {
    Pasture pasture = new Pasture(world, new Long2ObjectLinkedOpenHashMap<>());
    for (Spawner spawner : world.spawners()) {
      for (int copy = 0; copy < spawner.count(); copy++) {
        long oid = MobOids.ofSpawner(instance, spawner.key(), copy);
        pasture.slots.put(oid, new Slot(oid, instance, spawner, world));
      }
    }
    register.in(instance).forEach(row -> addSpawned(row, pasture));
    Pasture before = pastures.put(instance, pasture);
    if (before != null) {
      habitat.figures().faults.onReload();
      before.slots.values().forEach(slot -> replace(slot, pasture.slots.get(slot.oid())));
    }
    pasture.slots.values().forEach(slot -> fill(slot, false));
  }

  void close(long instance) {
    Pasture closed = pastures.remove(instance);
    if (closed != null) {
      closed.slots.keySet().forEach(this::retire);
    }
  }

  /** Claims whatever of its share is missing. The register must be current. */
  void takeShare() {
    pastures.values().forEach(pasture -> pasture.slots.values().forEach(slot -> fill(slot, false)));
  }

  /** Does nothing if the instance or the template is unknown, or the herd is full. */
  void accept(SpawnOrder order) {
    Pasture pasture = pastures.get(order.getInstance());
    if (pasture != null
        && pasture.world.templates().containsKey(order.getTemplate())
        && spawnedCount < MAX_SPAWNED) {
      register.put(new Row(order.getOid(), order.getInstance(), 0, 0, order));
      followRegister(order.getInstance(), order.getOid());
    }
  }

  /** Brings one mob into line with what the register has for it now. */
  void followRegister(long instance, long oid) {
    Pasture pasture = pastures.get(instance);
    if (pasture == null) {
      return;
    }
    Row row = register.get(instance, oid);
    if (!MobOids.isOfSpawner(oid) && (row == null || !addSpawned(row, pasture))) {
      pasture.slots.remove(oid);
      retire(oid);
      return;
    }
    cancelVacancy(oid);
    Mob mob = mobs.get(oid);
    if (mob == null) {
      refill(instance, oid, false);
    } else if (row != null && row.absentUntilMs() > habitat.nowMs()) {
      mob.despawn(habitat.nowMs());
    }
  }

  boolean isEmpty() {
    return mobs.isEmpty();
  }

  @Override
  public void onDespawned(Mob mob, long timeMs) {
    Slot slot = mob.slot();
    if (!MobOids.isOfSpawner(slot.oid())) {
      endSpawned(slot);
      followRegister(slot.instance(), slot.oid());
      return;
    }
    Row row = register.get(slot.instance(), slot.oid());
    long untilMs =
        row != null && row.absentUntilMs() > timeMs
            ? row.absentUntilMs()
            : timeMs + slot.spawner().respawnMs();
    register.put(new Row(slot.oid(), slot.instance(), mob.session(), untilMs, null));
  }

  @Override
  public void onNewHome(Mob mob, Motion home) {
    Row row = register.get(mob.slot().instance(), mob.slot().oid());
    SpawnOrder order = row == null ? null : row.order();
    if (order != null) {
      SpawnOrder moved = order.toBuilder().setHome(home.toWire()).build();
      register.put(new Row(order.getOid(), order.getInstance(), mob.session(), 0, moved));
      followRegister(order.getInstance(), order.getOid());
    }
  }

  @Override
  public void onEnd(Mob mob) {
    Slot slot = mob.slot();
    long instance = slot.instance();
    long oid = slot.oid();
    mobs.remove(oid);
    count(slot, -1);
    if (mob.end() == Mob.End.LOST) {
      // Whoever has had it meanwhile may have despawned it.
      vacate(oid, RECLAIM_PAUSE_MS, () -> register.whenCurrent(() -> refill(instance, oid, false)));
    } else {
      boolean afresh = mob.end() == Mob.End.RETIRED;
      vacate(oid, MIN_ABSENCE_MS, () -> refill(instance, oid, afresh));
    }
  }

  /** Returns false if the row has no living mob whose template the script knows. */
  private static boolean addSpawned(Row row, Pasture pasture) {
    SpawnOrder order = row.order();
    Slot slot = order == null ? null : slotFor(order, pasture.world);
    if (slot != null) {
      pasture.slots.put(slot.oid(), slot);
    }
    return slot != null;
  }

  /** The row stays until no repeat of the order can come, which would bring the mob back. */
  private void endSpawned(Slot slot) {
    long untilMs = habitat.nowMs() + 2 * SpawnOrders.LIFETIME_MS;
    register.put(new Row(slot.oid(), slot.instance(), MobTable.ENDED, untilMs, null));
  }

  private void replace(Slot old, @Nullable Slot next) {
    boolean declared = MobOids.isOfSpawner(old.oid());
    if (next != null && (!declared || next.spawner().spawnsLike(old.spawner()))) {
      Mob mob = mobs.get(next.oid());
      if (mob != null) {
        mob.redefine(next);
      }
      return;
    }
    retire(old.oid());
    Row row = register.get(old.instance(), old.oid());
    if (!declared && isOwnShare.test(old.oid())) {
      endSpawned(old);
    } else if (declared && row != null) {
      register.put(new Row(old.oid(), old.instance(), row.session(), 0, null));
    }
  }

  private void retire(long oid) {
    cancelVacancy(oid);
    Mob mob = mobs.get(oid);
    if (mob != null) {
      mob.retire();
    }
  }

  private void refill(long instance, long oid, boolean afresh) {
    Pasture pasture = pastures.get(instance);
    Slot slot = pasture == null ? null : pasture.slots.get(oid);
    if (slot != null) {
      fill(slot, afresh);
    }
  }

  private void fill(Slot slot, boolean afresh) {
    long oid = slot.oid();
    long instance = slot.instance();
    if (mobs.containsKey(oid) || vacant.containsKey(oid) || !isOwnShare.test(oid)) {
      return;
    }
    long nowMs = habitat.nowMs();
    Row death = MobOids.isOfSpawner(oid) ? register.get(instance, oid) : null;
    if (death == null || death.absentUntilMs() <= nowMs) {
      Mob mob = new Mob(habitat, slot, this);
      mobs.put(oid, mob);
      count(slot, 1);
      mob.spawn(Math.max(afresh ? nowMs : 0, death == null ? 0 : death.session() + 1));
    } else if (death.absentUntilMs() < Spawner.NEVER) {
      vacate(oid, death.absentUntilMs() - nowMs, () -> refill(instance, oid, false));
    }
  }

  private void vacate(long oid, long durationMs, Runnable then) {
    Runnable end =
        () -> {
          vacant.remove(oid);
          then.run();
        };
    vacant.put(oid, habitat.context().loop().schedule(durationMs, end));
  }

  private void cancelVacancy(long oid) {
    Loop.Timer timer = vacant.remove(oid);
    if (timer != null) {
      timer.cancel();
    }
  }

  private void count(Slot slot, int change) {
    habitat.figures().count(slot, change);
    spawnedCount += MobOids.isOfSpawner(slot.oid()) ? 0 : change;
  }

  private static @Nullable Slot slotFor(SpawnOrder order, WorldDefinition world) {
    Template template = world.templates().get(order.getTemplate());
    if (template == null) {
      return null;
    }
    Spawner single =
        new Spawner(
            order.getTemplate(),
            template.with(order.getName(), order.getPropertiesMap()),
            Motion.fromWire(order.getHome()).position(),
            0,
            Extent.POINT,
            1,
            Spawner.NEVER);
    return new Slot(order.getOid(), order.getInstance(), single, world);
  }
}
