package multiverse.world;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import multiverse.geometry.Point;
import multiverse.places.Place;
import multiverse.places.Places;
import multiverse.rules.Rules;
import multiverse.rules.Trigger;
import multiverse.runtime.RoleContext;

/** Fires region hooks, in rounds. A script with none has no rounds. */
final class RegionPatrol {
  /** A round gives way to other work after this long, and then goes on. */
  private static final long SLICE_NS = 10_000_000;

  private final RoleContext context;
  private final Places places;
  private final Population population;
  private final HookRunner runner;
  private final ArrayDeque<Entity> due = new ArrayDeque<>();
  private Map<String, Set<String>> regionsByTemplate = Map.of();

  RegionPatrol(RoleContext context, Places places, Population population, HookRunner runner) {
    this.context = context;
    this.places = places;
    this.population = population;
    this.runner = runner;
    onReload();
  }

  void onReload() {
    Rules rules = places.world().rules();
    regionsByTemplate =
        rules
            .triggers(Trigger.Kind.ENTER, Trigger.Kind.LEAVE)
            .collect(
                Collectors.groupingBy(
                    Trigger::template,
                    Collectors.mapping(Trigger::name, Collectors.toCollection(TreeSet::new))));
  }

  void startRound() {
    if (!regionsByTemplate.isEmpty() && due.isEmpty()) {
      for (Entity entity : population.all()) {
        if (regionsByTemplate.containsKey(entity.template())) {
          due.add(entity);
        }
      }
      carryOn();
    }
  }

  void close() {
    due.clear();
  }

  void leaveAll(Entity entity) {
    moveTo(entity, List.of());
  }

  private void carryOn() {
    long endNs = context.loop().nanoTime() + SLICE_NS;
    long nowMs = context.clock().nowMs();
    while (!due.isEmpty()) {
      if (context.loop().nanoTime() > endNs) {
        context.loop().schedule(1, this::carryOn);
        return;
      }
      Entity entity = due.remove();
      if (entity.ready
          && !entity.frozen
          && !entity.dossier.getDespawned()
          && population.get(entity.oid()) == entity) {
        followRegions(entity, nowMs);
      }
    }
  }

  private void followRegions(Entity entity, long nowMs) {
    Set<String> hooked = regionsByTemplate.get(entity.template());
    Place place = places.of(entity.placement.getInstance());
    if (hooked != null && place != null) {
      Point at = entity.trajectory.positionAt(nowMs);
      List<String> inside = new ArrayList<>(0);
      for (String region : hooked) {
        if (place.isIn(region, at)) {
          inside.add(region);
        }
      }
      moveTo(entity, inside);
    }
  }

  private void moveTo(Entity entity, List<String> inside) {
    List<String> before = entity.dossier.getRegionsList();
    long instance = entity.placement.getInstance();
    boolean sameInstance = before.isEmpty() || entity.dossier.getRegionsInstance() == instance;
    if (sameInstance && inside.equals(before)) {
      return;
    }
    population.amend(
        entity,
        entity.dossier.toBuilder()
            .clearRegions()
            .addAllRegions(inside)
            .setRegionsInstance(instance)
            .build());
    for (String region : before) {
      if (!sameInstance || !inside.contains(region)) {
        runner.fire(entity, new Trigger(Trigger.Kind.LEAVE, region, entity.template()), Map.of());
      }
    }
    for (String region : inside) {
      if (!sameInstance || !before.contains(region)) {
        runner.fire(entity, new Trigger(Trigger.Kind.ENTER, region, entity.template()), Map.of());
      }
    }
  }
}
