package multiverse.roles.world.hooks;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import multiverse.game.instances.InstanceTable.Instance;
import multiverse.game.instances.WorldTemplate;
import multiverse.game.instances.WorldTemplates;
import multiverse.roles.world.entities.Entity;
import multiverse.roles.world.entities.EntityRegistry;
import multiverse.time.Clock;

/** Sends players home from instances that are gone, and destroys those that stay empty. */
final class InstanceCleanup {
  private final String managerId;
  private final Clock clock;
  private final WorldTemplates templates;
  private final EntityRegistry registry;
  private final LongPredicate isOwnInstance;
  private Map<Instance, Long> emptySinceMs = Map.of();

  InstanceCleanup(
      String managerId,
      Clock clock,
      WorldTemplates templates,
      EntityRegistry registry,
      LongPredicate isOwnInstance) {
    this.managerId = managerId;
    this.clock = clock;
    this.templates = templates;
    this.registry = registry;
    this.isOwnInstance = isOwnInstance;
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

  /** Returns how many instances this world manager has. */
  int sweep() {
    List<Instance> own =
        templates.instances().all().stream()
            .filter(instance -> instance.id() != 0 && isOwnInstance.test(instance.id()))
            .toList();
    Set<Long> inUse =
        templates.instances().all().size() == 1
            ? Set.of()
            : registry.all().stream()
                .filter(Entity::isPlayer)
                .map(entity -> entity.instance())
                .collect(Collectors.toCollection(TreeSet::new));
    templates
        .instances()
        .keepReserved(inUse.stream().filter(id -> id != 0 && !isOwnInstance.test(id)).toList());
    long nowMs = clock.nowMs();
    Map<Instance, Long> stillEmpty = new HashMap<>();
    for (Instance instance : own) {
      if (inUse.contains(instance.id())) {
        continue;
      }
      WorldTemplate template = templates.of(instance.id());
      long sinceMs = emptySinceMs.getOrDefault(instance, nowMs);
      if (nowMs - sinceMs
          < (template == null ? WorldTemplate.DEFAULT_KEEP_EMPTY_MS : template.keepEmptyMs())) {
        stillEmpty.put(instance, sinceMs);
      } else {
        templates.instances().destroyIfUnreserved(instance, managerId);
      }
    }
    emptySinceMs = stillEmpty;
    return own.size();
  }
}
