package multiverse.roles.mob;

import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import multiverse.cluster.messages.BlockKey;
import multiverse.cluster.messages.Placement;
import multiverse.cluster.messages.Placements;
import multiverse.cluster.messages.Speech;
import multiverse.cluster.replication.BlockSource;
import multiverse.cluster.replication.FeedListener;
import multiverse.game.definition.Behaviour;
import multiverse.geometry.Point;
import multiverse.protocol.Appearance;
import multiverse.protocol.Audience;
import multiverse.time.Clock;
import org.jspecify.annotations.Nullable;

/** What mobs perceive. A block is watched only while some mob keeps looking into it. */
public final class MobPerception implements FeedListener {
  /** How often a mob that is on the lookout looks. */
  static final long LOOK_MS = 400;

  private static final long KEEP_WATCHING_MS = 10_000;
  private static final double CELL_M = 32;

  /** Covers what an entity moves, at 20 m/s, before the cells are sorted again. */
  private static final double PAD_M = 8;

  private record Cell(long instance, int x, int z) {
    static int index(double metres) {
      return (int) Math.floor(metres / CELL_M);
    }

    /** A record's own hash gives many neighbouring cells the same value. */
    @Override
    public int hashCode() {
      return (Long.hashCode(instance) * 8191 + x) * 8191 + z;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Cell cell && cell.instance == instance && cell.x == x && cell.z == z;
    }
  }

  private final Clock clock;
  private final BlockSource source;
  private final Map<BlockKey, Long> lookedMs = new LinkedHashMap<>();
  private final Set<BlockKey> arrived = new HashSet<>();
  private final Long2ObjectMap<PerceivedEntity> byOid = new Long2ObjectOpenHashMap<>();
  private final Map<Cell, List<PerceivedEntity>> cells = new HashMap<>();
  private long sortAgainMs = Long.MIN_VALUE;

  MobPerception(Clock clock, BlockSource source) {
    this.clock = clock;
    this.source = source;
  }

  /** Those of a kind or template in range of a mob, nearest first. */
  public List<PerceivedEntity> near(MobMovement movement, String whom, double withinM, long nowMs) {
    Point here = movement.at(nowMs);
    watch(movement.instance, here, withinM, nowMs);
    if (nowMs >= sortAgainMs) {
      sort(nowMs);
    }
    List<PerceivedEntity> near = new ArrayList<>(0);
    double reachM = withinM + PAD_M;
    for (int x = Cell.index(here.x() - reachM); x <= Cell.index(here.x() + reachM); x++) {
      for (int z = Cell.index(here.z() - reachM); z <= Cell.index(here.z() + reachM); z++) {
        for (PerceivedEntity other :
            cells.getOrDefault(new Cell(movement.instance, x, z), List.of())) {
          if (other.is(whom)
              && other.oid() != movement.appearance.getOid()
              && other.equals(byOid.get(other.oid()))
              && placeIfWithin(movement, here, other, withinM, nowMs) != null) {
            near.add(other);
          }
        }
      }
    }
    near.sort(
        Comparator.comparingDouble(
            other -> here.groundDistanceTo(other.trajectory.positionAt(nowMs))));
    return near;
  }

  /** Where an entity is, or null if it is hidden from the mob or not in that range. */
  @Nullable Point locate(MobMovement movement, long oid, double withinM, long nowMs) {
    Point here = movement.at(nowMs);
    watch(movement.instance, here, withinM, nowMs);
    PerceivedEntity other = byOid.get(oid);
    return other == null ? null : placeIfWithin(movement, here, other, withinM, nowMs);
  }

  /** Watches all that the mob could look at. Returns true if that is known by now. */
  public boolean prepare(MobMovement movement, long nowMs) {
    return watch(movement.instance, movement.at(nowMs), Behaviour.MAX_SIGHT_M, nowMs);
  }

  void forgetUnused(long nowMs) {
    for (BlockKey block : List.copyOf(lookedMs.keySet())) {
      if (nowMs - lookedMs.getOrDefault(block, nowMs) > KEEP_WATCHING_MS) {
        lookedMs.remove(block);
        arrived.remove(block);
        source.unwatch(block);
      }
    }
    if (lookedMs.isEmpty()) {
      cells.clear();
    }
  }

  @Override
  public void onAppear(Appearance appearance, Placement placement, Audience audience) {
    PerceivedEntity entity = new PerceivedEntity(appearance, placement, audience);
    byOid.put(entity.oid(), entity);
    if (clock.nowMs() < sortAgainMs) {
      file(entity, clock.nowMs());
    }
  }

  @Override
  public void onAudience(long oid, Audience audience) {
    byOid.get(oid).audience = audience;
  }

  @Override
  public void onMove(long oid, Placement placement) {
    PerceivedEntity moved = byOid.get(oid);
    moved.instance = placement.getInstance();
    moved.trajectory = Placements.trajectory(placement);
  }

  @Override
  public void onProperties(Appearance appearance) {
    byOid.get(appearance.getOid()).appearance = appearance;
  }

  @Override
  public void onVanish(long oid) {
    byOid.remove(oid);
  }

  @Override
  public void onSpeech(long instance, Speech speech) {
    // Mobs only look.
  }

  private static @Nullable Point placeIfWithin(
      MobMovement movement, Point here, PerceivedEntity other, double withinM, long nowMs) {
    Point there = other.trajectory.positionAt(nowMs);
    return other.instance == movement.instance
            && other.isVisibleTo(movement.appearance.getOid())
            && here.groundDistanceTo(there) <= withinM
        ? there
        : null;
  }

  private boolean watch(long instance, Point here, double withinM, long nowMs) {
    double reachM = withinM + PAD_M;
    boolean known = watch(BlockKey.landmarks(instance), nowMs);
    for (int x = BlockKey.index(here.x() - reachM); x <= BlockKey.index(here.x() + reachM); x++) {
      for (int z = BlockKey.index(here.z() - reachM); z <= BlockKey.index(here.z() + reachM); z++) {
        known &= watch(new BlockKey(instance, x, z), nowMs);
      }
    }
    return known;
  }

  private boolean watch(BlockKey block, long nowMs) {
    if (lookedMs.put(block, nowMs) == null) {
      source.watch(block);
    }
    return arrived.contains(block) || (source.isComplete(block) && arrived.add(block));
  }

  private void sort(long nowMs) {
    sortAgainMs = nowMs + LOOK_MS;
    cells.clear();
    byOid.values().forEach(entity -> file(entity, nowMs));
  }

  private void file(PerceivedEntity entity, long nowMs) {
    Point at = entity.trajectory.positionAt(nowMs);
    cells
        .computeIfAbsent(
            new Cell(entity.instance, Cell.index(at.x()), Cell.index(at.z())),
            unused -> new ArrayList<>(4))
        .add(entity);
  }
}
