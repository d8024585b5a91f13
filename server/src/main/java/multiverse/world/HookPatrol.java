package multiverse.world;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import multiverse.geometry.Point;
import multiverse.messages.Dossier;
import multiverse.places.Place;
import multiverse.places.Places;
import multiverse.rules.Rules;
import multiverse.rules.Trigger;
import multiverse.runtime.RoleContext;

/** Fires timers and region hooks, in rounds. A script with neither has no rounds. */
final class HookPatrol {
  static final long PERIOD_MS = 100;

  /** A round gives way to other work after this long, and then goes on. */
  private static final long SLICE_NS = 10_000_000;

  private final RoleContext context;
  private final Places places;
  private final Population population;
  private final HookRunner runner;
  private final ArrayDeque<Entity> due = new ArrayDeque<>();
  private Map<String, Set<String>> regionsByTemplate = Map.of();
  private boolean needed;

  HookPatrol(RoleContext context, Places places, Population population, HookRunner runner) {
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
    needed =
        !regionsByTemplate.isEmpty() || rules.triggers(Trigger.Kind.TIMER).findAny().isPresent();
  }

  void startRound() {
    if (needed && due.isEmpty()) {
      for (Entity entity : population.all()) {
        if (entity.dossier.getTimersCount() > 0
            || regionsByTemplate.containsKey(entity.template())) {
          due.add(entity);
        }
      }
      carryOn();
    }
  }

  void close() {
    due.clear();
  }

  void leaveAllRegions(Entity entity) {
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
        fireTimers(entity, nowMs);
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

  private void fireTimers(Entity entity, long nowMs) {
    for (String name : entity.dossier.getTimersMap().keySet()) {
      // An earlier hook of this round may have changed it.
      Dossier.Timer timer = entity.dossier.getTimersMap().get(name);
      // One that waits to be handed off starts no more hooks, which could keep it here for ever.
      if (timer == null
          || timer.getDueMs() > nowMs
          || entity.dossier.getDespawned()
          || population.belongsElsewhere(entity)) {
        continue;
      }
      long periodMs = timer.getPeriodMs();
      Dossier.Builder dossier = entity.dossier.toBuilder();
      if (periodMs == 0) {
        dossier.removeTimers(name);
      } else {
        // Turns that were missed are not made up for.
        dossier.putTimers(
            name,
            timer.toBuilder()
                .setDueMs(nowMs + periodMs - (nowMs - timer.getDueMs()) % periodMs)
                .build());
      }
      population.amend(entity, dossier.build());
      runner.fire(entity, new Trigger(Trigger.Kind.TIMER, name), timer.getDataMap());
    }
  }
}
