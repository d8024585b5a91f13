package multiverse.world;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import multiverse.places.Place;
import multiverse.places.Places;
import multiverse.tables.InstanceTable.Instance;
import multiverse.time.Clock;

/** Sends players home from instances that are gone, and destroys those that stay empty. */
final class InstanceWarden {
  private final String managerId;
  private final Clock clock;
  private final Places places;
  private final Population population;
  private final LongPredicate isOwnInstance;
  private Map<Instance, Long> emptySinceMs = Map.of();

  InstanceWarden(
      String managerId,
      Clock clock,
      Places places,
      Population population,
      LongPredicate isOwnInstance) {
    this.managerId = managerId;
    this.clock = clock;
    this.places = places;
    this.population = population;
    this.isOwnInstance = isOwnInstance;
  }

  /** Returns true if it was moved. */
  boolean evictIfStranded(Entity entity) {
    boolean stranded =
        entity.isPlayer() && !entity.frozen && places.isGone(entity.placement.getInstance());
    if (stranded) {
      population.teleport(entity, 0, places.world().main().definition().spawnPoint());
    }
    return stranded;
  }

  /** Returns how many instances this world manager has. */
  int sweep() {
    List<Instance> own =
        places.instances().all().stream()
            .filter(instance -> instance.id() != 0 && isOwnInstance.test(instance.id()))
            .toList();
    Set<Long> inUse =
        places.instances().all().size() == 1
            ? Set.of()
            : population.all().stream()
                .filter(Entity::isPlayer)
                .map(entity -> entity.placement.getInstance())
                .collect(Collectors.toCollection(TreeSet::new));
    places
        .instances()
        .keepReserved(inUse.stream().filter(id -> id != 0 && !isOwnInstance.test(id)).toList());
    long nowMs = clock.nowMs();
    Map<Instance, Long> stillEmpty = new HashMap<>();
    for (Instance instance : own) {
      if (inUse.contains(instance.id())) {
        continue;
      }
      Place place = places.of(instance.id());
      long sinceMs = emptySinceMs.getOrDefault(instance, nowMs);
      if (nowMs - sinceMs < (place == null ? Place.DEFAULT_KEEP_EMPTY_MS : place.keepEmptyMs())) {
        stillEmpty.put(instance, sinceMs);
      } else {
        places.instances().destroyIfUnreserved(instance, managerId);
      }
    }
    emptySinceMs = stillEmpty;
    return own.size();
  }
}
