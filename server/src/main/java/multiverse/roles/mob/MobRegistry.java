package multiverse.roles.mob;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.math.LongMath;
import it.unimi.dsi.fastutil.longs.Long2ObjectLinkedOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;
import multiverse.cluster.messages.FootprintBatch;
import multiverse.cluster.messages.SpawnOrder;
import multiverse.cluster.replication.FootprintFeed;
import multiverse.game.definition.Extent;
import multiverse.game.definition.ObjectFootprint;
import multiverse.game.definition.Spawner;
import multiverse.game.definition.Template;
import multiverse.game.definition.WorldDefinition;
import multiverse.game.spawning.MobOids;
import multiverse.game.spawning.SpawnOrders;
import multiverse.geometry.Motion;
import multiverse.platform.role.Loop;
import multiverse.protocol.EntityKind;
import multiverse.protocol.FootprintChange;
import multiverse.roles.mob.MobTable.Row;
import multiverse.wire.Audiences;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.geom.Envelope;

/**
 * The entities that should be in the world, by the script and the stored list, and this role's
 * share of them. A mob that now belongs to a peer keeps walking here until the peer takes it.
 */
final class MobRegistry implements Mob.Keeper {
  private static final int MAX_SPAWNED = 100_000;
  private static final long MIN_ABSENCE_MS = 200;

  /** Time for two roles that both think a mob is theirs to hear each other's heartbeats. */
  private static final long RECLAIM_PAUSE_MS = 1000;

  /** One instance's slots, by OID. */
  private record Pasture(WorldDefinition world, Long2ObjectMap<SpawnSlot> slots) {}

  private final MobContext mobContext;
  private final StoredMobs storedMobs;
  private final LongPredicate isOwnShare;
  private final Map<Long, Pasture> pastures = new LinkedHashMap<>();
  private final Long2ObjectMap<Mob> mobs = new Long2ObjectLinkedOpenHashMap<>();

  /** The mobs that can walk, by instance. */
  private final SetMultimap<Long, Mob> walkers = LinkedHashMultimap.create();

  /** Slots that stay empty until their timers run. */
  private final Long2ObjectMap<Loop.Timer> vacant = new Long2ObjectOpenHashMap<>();

  /** How many of the mobs here were spawned by a script. */
  private int spawnedCount;

  MobRegistry(MobContext mobContext, StoredMobs storedMobs, LongPredicate isOwnShare) {
    this.mobContext = mobContext;
    this.storedMobs = storedMobs;
    this.isOwnShare = isOwnShare;
  }

  /** Opens an instance, or reloads it. Mobs that would spawn as before stay where they are. */
  void open(long instance, WorldDefinition world) {
    Pasture pasture = new Pasture(world, new Long2ObjectLinkedOpenHashMap<>());
    for (Spawner spawner : world.spawners()) {
      for (int copy = 0; copy < spawner.count(); copy++) {
        long oid = MobOids.ofSpawner(instance, spawner.key(), copy);
        pasture.slots.put(oid, new SpawnSlot(oid, instance, spawner, world, Audiences.EVERYONE));
      }
    }
    storedMobs.in(instance).forEach(row -> addSpawned(row, pasture));
    mobContext.footprints().onOpened(world);
    Pasture before = pastures.put(instance, pasture);
    if (before != null) {
      mobContext.metrics().faults.onReload();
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

  /** Claims whatever of its share is missing. The stored list must be current. */
  void takeShare() {
    pastures.values().forEach(pasture -> pasture.slots.values().forEach(slot -> fill(slot, false)));
  }

  /** Does nothing if the instance or the template is unknown, or the registry is full. */
  void accept(SpawnOrder order) {
    Pasture pasture = pastures.get(order.getInstance());
    if (pasture != null
        && pasture.world.templates().containsKey(order.getTemplate())
        && spawnedCount < MAX_SPAWNED) {
      storedMobs.put(new Row(order.getOid(), order.getInstance(), 0, 0, order));
      followRegister(order.getInstance(), order.getOid());
    }
  }

  /** Brings one mob into line with what the stored list has for it now. */
  void followRegister(long instance, long oid) {
    Pasture pasture = pastures.get(instance);
    if (pasture == null) {
      return;
    }
    Row row = storedMobs.get(instance, oid);
    if (!MobOids.isOfSpawner(oid) && (row == null || !addSpawned(row, pasture))) {
      pasture.slots.remove(oid);
      retire(oid);
      return;
    }
    cancelVacancy(oid);
    Mob mob = mobs.get(oid);
    if (mob == null) {
      refill(instance, oid, false);
    } else if (row != null && row.absentUntilMs() > mobContext.nowMs()) {
      mob.despawn(mobContext.nowMs());
    }
  }

  void onFootprintsChange(long instance, List<FootprintFeed.Located> touched) {
    Envelope bounds = new Envelope();
    touched.forEach(each -> bounds.expandToInclude(each.bounds()));
    List.copyOf(walkers.get(instance)).forEach(mob -> mob.avoid(bounds));
  }

  /** As {@link FootprintPublisher.Source} asks. */
  FootprintBatch.@Nullable Entry footprintOf(long instance, long oid) {
    Pasture pasture = pastures.get(instance);
    SpawnSlot slot = pasture == null ? null : pasture.slots.get(oid);
    ObjectFootprint footprint = slot == null ? null : slot.footprint();
    Mob mob = mobs.get(oid);
    Row death = storedMobs.get(instance, oid);
    FootprintChange.Builder change = null;
    long session = mob != null ? mob.session() : death != null ? death.session() : 0;
    if (footprint == null) {
      change = FootprintChange.newBuilder();
    } else if (mob != null) {
      change = mob.footprintChange(footprint);
    } else if (death != null
        && death.absentUntilMs() > mobContext.nowMs()
        && isOwnShare.test(oid)) {
      change = footprint.whileGone();
    }
    if (change == null) {
      return null;
    }
    // Whoever has taken it later knows better, and a despawn ends a session.
    boolean gone = mob == null || mob.end() != Mob.End.LOST;
    return FootprintBatch.Entry.newBuilder()
        .setInstance(instance)
        .setRank(LongMath.saturatedAdd(LongMath.saturatedMultiply(session, 2), gone ? 1 : 0))
        .setChange(change.setOid(oid))
        .build();
  }

  boolean isEmpty() {
    return mobs.isEmpty();
  }

  @Override
  public void onDespawned(Mob mob, long timeMs) {
    SpawnSlot slot = mob.slot();
    if (!MobOids.isOfSpawner(slot.oid())) {
      endSpawned(slot);
      followRegister(slot.instance(), slot.oid());
      return;
    }
    Row row = storedMobs.get(slot.instance(), slot.oid());
    long untilMs =
        row != null && row.absentUntilMs() > timeMs
            ? row.absentUntilMs()
            : timeMs + slot.spawner().respawnMs();
    storedMobs.put(new Row(slot.oid(), slot.instance(), mob.session(), untilMs, null));
  }

  @Override
  public void onNewHome(Mob mob, Motion home) {
    Row row = storedMobs.get(mob.slot().instance(), mob.slot().oid());
    SpawnOrder order = row == null ? null : row.order();
    if (order != null) {
      SpawnOrder moved = order.toBuilder().setHome(home.toWire()).build();
      storedMobs.put(new Row(order.getOid(), order.getInstance(), mob.session(), 0, moved));
      followRegister(order.getInstance(), order.getOid());
    }
  }

  @Override
  public void onEnd(Mob mob) {
    SpawnSlot slot = mob.slot();
    long instance = slot.instance();
    long oid = slot.oid();
    mobs.remove(oid);
    walkers.remove(instance, mob);
    count(slot, -1);
    if (mob.end() == Mob.End.LOST) {
      // Whoever has had it meanwhile may have despawned it.
      vacate(
          oid, RECLAIM_PAUSE_MS, () -> storedMobs.whenCurrent(() -> refill(instance, oid, false)));
    } else {
      boolean afresh = mob.end() == Mob.End.RETIRED;
      vacate(oid, MIN_ABSENCE_MS, () -> refill(instance, oid, afresh));
    }
  }

  /** Returns false if the row has no living mob whose template the script knows. */
  private static boolean addSpawned(Row row, Pasture pasture) {
    SpawnOrder order = row.order();
    SpawnSlot slot = order == null ? null : slotFor(order, pasture.world);
    if (slot != null) {
      pasture.slots.put(slot.oid(), slot);
    }
    return slot != null;
  }

  /** The row stays until no repeat of the order can come, which would bring the mob back. */
  private void endSpawned(SpawnSlot slot) {
    long untilMs = mobContext.nowMs() + 2 * SpawnOrders.LIFETIME_MS;
    storedMobs.put(new Row(slot.oid(), slot.instance(), MobTable.ENDED, untilMs, null));
  }

  private void replace(SpawnSlot old, @Nullable SpawnSlot next) {
    boolean declared = MobOids.isOfSpawner(old.oid());
    if (next != null && (!declared || next.spawner().spawnsLike(old.spawner()))) {
      Mob mob = mobs.get(next.oid());
      if (mob != null) {
        mob.redefine(next);
      }
      return;
    }
    retire(old.oid());
    Row row = storedMobs.get(old.instance(), old.oid());
    if (!declared && isOwnShare.test(old.oid())) {
      endSpawned(old);
    } else if (declared && row != null) {
      storedMobs.put(new Row(old.oid(), old.instance(), row.session(), 0, null));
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
    SpawnSlot slot = pasture == null ? null : pasture.slots.get(oid);
    if (slot != null) {
      fill(slot, afresh);
    }
  }

  private void fill(SpawnSlot slot, boolean afresh) {
    long oid = slot.oid();
    long instance = slot.instance();
    if (mobs.containsKey(oid) || vacant.containsKey(oid) || !isOwnShare.test(oid)) {
      return;
    }
    long nowMs = mobContext.nowMs();
    Row death = MobOids.isOfSpawner(oid) ? storedMobs.get(instance, oid) : null;
    if (death == null || death.absentUntilMs() <= nowMs) {
      Mob mob = new Mob(mobContext, slot, this);
      mobs.put(oid, mob);
      if (slot.spawner().template().appearance().getKind() == EntityKind.MOB) {
        walkers.put(instance, mob);
      }
      count(slot, 1);
      mob.spawn(Math.max(afresh ? nowMs : 0, death == null ? 0 : death.session() + 1));
      return;
    }
    mobContext.footprints().review(slot);
    if (death.absentUntilMs() < Spawner.NEVER) {
      vacate(oid, death.absentUntilMs() - nowMs, () -> refill(instance, oid, false));
    }
  }

  private void vacate(long oid, long durationMs, Runnable then) {
    Runnable end =
        () -> {
          vacant.remove(oid);
          then.run();
        };
    vacant.put(oid, mobContext.context().loop().schedule(durationMs, end));
  }

  private void cancelVacancy(long oid) {
    Loop.Timer timer = vacant.remove(oid);
    if (timer != null) {
      timer.cancel();
    }
  }

  private void count(SpawnSlot slot, int change) {
    mobContext.metrics().count(slot, change);
    spawnedCount += MobOids.isOfSpawner(slot.oid()) ? 0 : change;
  }

  private static @Nullable SpawnSlot slotFor(SpawnOrder order, WorldDefinition world) {
    Template template = world.templates().get(order.getTemplate());
    if (template == null) {
      return null;
    }
    Spawner single =
        new Spawner(
            order.getTemplate(),
            template.with(order.getName(), order.getPropertiesMap()),
            Motion.fromWire(order.getHome()).position(),
            Motion.fromWire(order.getHome()).yawRadians(),
            Extent.POINT,
            1,
            Spawner.NEVER);
    return new SpawnSlot(order.getOid(), order.getInstance(), single, world, order.getAudience());
  }
}
