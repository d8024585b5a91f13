package multiverse.mob;

import it.unimi.dsi.fastutil.longs.Long2ObjectLinkedOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;
import multiverse.definition.Extent;
import multiverse.definition.Spawner;
import multiverse.definition.Template;
import multiverse.definition.WorldDefinition;
import multiverse.geometry.Motion;
import multiverse.messages.SpawnOrder;
import multiverse.spawning.MobOids;
import org.jspecify.annotations.Nullable;

/**
 * The entities that should be in the world, and this role's share of them. A mob that now belongs
 * to a peer keeps walking here until the peer takes it.
 */
final class Herd {
  private static final int MAX_ORDERED = 100_000;
  private static final long MIN_ABSENCE_MS = 200;

  /** Time for two roles that both think a mob is theirs to hear each other's heartbeats. */
  private static final long RECLAIM_PAUSE_MS = 1000;

  /** One instance's slots, by OID. */
  private record Pasture(WorldDefinition world, Long2ObjectMap<Slot> slots) {}

  private final Habitat habitat;
  private final LongPredicate isOwnShare;
  private final Map<Long, Pasture> pastures = new LinkedHashMap<>();
  private final Long2ObjectMap<Mob> mobs = new Long2ObjectLinkedOpenHashMap<>();

  /** The mobs here that no spawner keeps. */
  private final Map<Long, SpawnOrder> ordered = new LinkedHashMap<>();

  /** Slots that stay empty for now, each as it was when its mob went. */
  private final Map<Long, Slot> vacant = new LinkedHashMap<>();

  Herd(Habitat habitat, LongPredicate isOwnShare) {
    this.habitat = habitat;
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
    Pasture before = pastures.put(instance, pasture);
    if (before != null) {
      habitat.figures().faults.onReload();
      before.slots.values().forEach(slot -> replace(slot, pasture));
    }
    pasture.slots.values().forEach(slot -> fill(slot, false));
  }

  void close(long instance) {
    Pasture closed = pastures.remove(instance);
    if (closed != null) {
      closed.slots.values().forEach(this::retire);
    }
  }

  /** Claims whatever of its share is missing. */
  void takeShare() {
    pastures.values().forEach(pasture -> pasture.slots.values().forEach(slot -> fill(slot, false)));
  }

  /** Returns false if the instance or the template is unknown, or the herd is full. */
  boolean accept(SpawnOrder order) {
    Pasture pasture = pastures.get(order.getInstance());
    Slot slot = pasture == null ? null : slotFor(order, pasture.world);
    if (pasture == null || slot == null || ordered.size() >= MAX_ORDERED) {
      return false;
    }
    ordered.put(slot.oid(), order);
    pasture.slots.put(slot.oid(), slot);
    fill(slot, false);
    return true;
  }

  /** The orders that would give a peer the mobs that no spawner keeps. */
  List<SpawnOrder> orders() {
    return ordered.values().stream()
        .map(
            order -> {
              Mob mob = mobs.get(order.getOid());
              return mob == null ? order : order.toBuilder().setHome(mob.home().toWire()).build();
            })
        .toList();
  }

  boolean isEmpty() {
    return mobs.isEmpty();
  }

  private void replace(Slot old, Pasture pasture) {
    SpawnOrder order = ordered.get(old.oid());
    Slot next = order == null ? pasture.slots.get(old.oid()) : slotFor(order, pasture.world);
    if (next == null || (order == null && !next.spawner().spawnsLike(old.spawner()))) {
      retire(old);
      return;
    }
    pasture.slots.put(next.oid(), next);
    Mob mob = mobs.get(next.oid());
    if (mob != null) {
      mob.redefine(next);
    }
  }

  private void retire(Slot slot) {
    ordered.remove(slot.oid());
    vacant.remove(slot.oid());
    Mob mob = mobs.get(slot.oid());
    if (mob != null) {
      mob.leave(Mob.End.RETIRED);
    }
  }

  private void fill(Slot slot, boolean afresh) {
    long oid = slot.oid();
    if (!mobs.containsKey(oid) && !vacant.containsKey(oid) && isOwnShare.test(oid)) {
      Mob mob = new Mob(habitat, slot, this::onEnd);
      mobs.put(oid, mob);
      habitat.figures().count(slot, 1);
      mob.spawn(afresh);
    }
  }

  private void onEnd(Mob mob) {
    Slot slot = mob.slot();
    mobs.remove(slot.oid());
    habitat.figures().count(slot, -1);
    Pasture pasture = pastures.get(slot.instance());
    if (pasture == null || !pasture.slots.containsKey(slot.oid())) {
      return;
    }
    boolean lost = mob.end() == Mob.End.LOST;
    if (!(lost && isOwnShare.test(slot.oid())) && ordered.remove(slot.oid()) != null) {
      pasture.slots.remove(slot.oid());
      return;
    }
    long absenceMs =
        switch (mob.end()) {
          case LOST -> RECLAIM_PAUSE_MS;
          case DESPAWNED -> slot.spawner().respawnMs();
          case RETIRED -> 0;
        };
    vacant.put(slot.oid(), slot);
    if (absenceMs != Spawner.NEVER) {
      habitat
          .context()
          .loop()
          .schedule(Math.max(MIN_ABSENCE_MS, absenceMs), () -> refill(slot, !lost));
    }
  }

  private void refill(Slot emptied, boolean afresh) {
    Pasture pasture = pastures.get(emptied.instance());
    Slot current = pasture == null ? null : pasture.slots.get(emptied.oid());
    if (vacant.remove(emptied.oid(), emptied) && current != null) {
      fill(current, afresh);
    }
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
