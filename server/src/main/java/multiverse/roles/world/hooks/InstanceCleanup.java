package multiverse.roles.world.hooks;

import com.google.common.math.LongMath;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import multiverse.cluster.territory.Territory;
import multiverse.cluster.territory.TerritoryWatch;
import multiverse.game.instances.InstanceTable.Instance;
import multiverse.game.instances.Instances;
import multiverse.game.instances.WorldTemplate;
import multiverse.game.instances.WorldTemplates;
import multiverse.platform.role.DeadlineQueue;
import multiverse.roles.world.entities.Entity;
import multiverse.roles.world.entities.EntityRegistry;
import multiverse.roles.world.entities.Occupants;
import multiverse.roles.world.metrics.WorldMetrics;
import multiverse.time.Clock;

/** Sends players home from instances that are gone, and destroys those that stay empty. */
final class InstanceCleanup {
  private final String managerId;
  private final Clock clock;
  private final WorldTemplates templates;
  private final EntityRegistry registry;
  private final Occupants occupants;
  private final TerritoryWatch territory;
  private final WorldMetrics metrics;

  /** The instances whose standing the next sweep must work out again. */
  private final Set<Long> changed = new LinkedHashSet<>();

  private final Set<Long> own = new HashSet<>();

  /** Other world managers' instances that have players here. */
  private final Set<Long> visited = new LinkedHashSet<>();

  private final Map<Long, Long> emptySinceMs = new HashMap<>();
  private final DeadlineQueue<Long> expiries = new DeadlineQueue<>();

  /** The territory at the last sweep, which counts as none while a newer one is known of. */
  private Territory swept = Territory.NONE;

  InstanceCleanup(
      String managerId,
      Clock clock,
      WorldTemplates templates,
      EntityRegistry registry,
      Occupants occupants,
      TerritoryWatch territory,
      WorldMetrics metrics) {
    this.managerId = managerId;
    this.clock = clock;
    this.templates = templates;
    this.registry = registry;
    this.occupants = occupants;
    this.territory = territory;
    this.metrics = metrics;
  }

  /** Returns true if it was moved. */
  boolean evictIfStranded(Entity entity) {
    boolean stranded =
        entity.isPlayer() && !entity.control.frozen && templates.isGone(entity.instance());
    if (stranded) {
      registry.teleport(entity, 0, templates.world().main().definition().spawnPoint());
    }
    return stranded;
  }

  /** These have come or gone. */
  void review(Set<Long> ids) {
    changed.addAll(ids);
  }

  void reviewAll() {
    changed.addAll(own);
    changed.addAll(occupants.occupiedInstances());
    templates.instances().all().forEach(instance -> changed.add(instance.id()));
    changed.remove(Instances.MAIN.id());
  }

  /** Returns how many instances this world manager has. */
  int sweep() {
    long nowMs = clock.nowMs();
    Territory usable = territory.isUsable() ? territory.current() : Territory.NONE;
    if (usable.version() != swept.version()) {
      Territory before = swept;
      swept = usable;
      reviewAll();
      awaitPlayersOfGained(before, nowMs);
    }
    changed.addAll(occupants.takeChanged());
    metrics.visits.add(changed.size());
    changed.forEach(id -> update(id, nowMs));
    changed.clear();
    templates.instances().keepReserved(visited);
    for (long id : expiries.takeDue(nowMs)) {
      Instance instance = Objects.requireNonNull(templates.instances().withId(id));
      templates.instances().destroyIfUnreserved(instance, managerId);
      // If it stays, its time starts again.
      emptySinceMs.remove(id);
      changed.add(id);
    }
    return own.size();
  }

  /** Their players are still with the last owner, which has yet to reserve them. */
  private void awaitPlayersOfGained(Territory before, long nowMs) {
    if (swept.managers().size() > 1) {
      for (long id : changed) {
        if (before.managers().isEmpty() || !before.ownerAt(id, 0, 0).equals(managerId)) {
          emptySinceMs.put(id, nowMs + templates.instances().reservationMs());
        }
      }
    }
  }

  private void update(long id, long nowMs) {
    boolean isInTerritory =
        !swept.managers().isEmpty() && swept.ownerAt(id, 0, 0).equals(managerId);
    boolean isOwn = isInTerritory && templates.instances().withId(id) != null;
    include(own, id, isOwn);
    include(visited, id, !isInTerritory && occupants.anyIn(id));
    expiries.remove(id);
    if (isOwn && !occupants.anyIn(id)) {
      WorldTemplate template = templates.of(id);
      long keepMs = template == null ? WorldTemplate.DEFAULT_KEEP_EMPTY_MS : template.keepEmptyMs();
      long sinceMs = emptySinceMs.computeIfAbsent(id, unused -> nowMs);
      expiries.offer(id, LongMath.saturatedAdd(sinceMs, keepMs));
    } else {
      emptySinceMs.remove(id);
    }
  }

  private static void include(Set<Long> ids, long id, boolean isIncluded) {
    if (isIncluded) {
      ids.add(id);
    } else {
      ids.remove(id);
    }
  }
}
