package multiverse.roles.world.hooks;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import multiverse.game.hooks.Trigger;
import multiverse.game.instances.WorldTemplate;
import multiverse.game.instances.WorldTemplates;
import multiverse.geometry.Trajectory;
import multiverse.platform.role.DeadlineQueue;
import multiverse.platform.role.RoleContext;
import multiverse.roles.world.entities.Entity;
import multiverse.roles.world.entities.EntityListener;
import multiverse.roles.world.entities.EntityRegistry;
import multiverse.roles.world.entities.Trail;
import multiverse.roles.world.metrics.WorldMetrics;
import multiverse.roles.world.movement.WallCollisions;
import multiverse.terrain.Area;
import multiverse.terrain.Regions;
import org.jspecify.annotations.Nullable;

/**
 * Fires region hooks along entities' paths: at each change of path, and in the round in which an
 * entity reaches an edge. An entity whose kind has no such hooks has no {@link Trail}, and costs
 * nothing.
 */
public final class RegionTriggers implements EntityListener {
  /** A round gives way to other work after this long, and then goes on. */
  private static final long SLICE_NS = 10_000_000;

  /** After a failover, the moves that the dead owner missed come just after the entity. */
  private static final long AFTER_ADMISSION_MS = 100;

  private final RoleContext context;
  private final WorldTemplates templates;
  private final EntityRegistry registry;
  private final HookRunner runner;
  private final Consumer<Entity> handOffIfAbroad;
  private final WorldMetrics metrics;
  private final DeadlineQueue<Entity> waiting = new DeadlineQueue<>();
  private final ArrayDeque<Entity> due = new ArrayDeque<>();
  private final Set<Entity> turned = new LinkedHashSet<>();
  private final IdentityHashMap<WorldTemplate, Map<String, Regions>> indexes =
      new IdentityHashMap<>();
  private Map<String, Set<String>> hookedByTemplate;

  /** The regions of the present script say nothing of where anyone walked before this. */
  private long reloadedMs;

  private boolean closed;

  RegionTriggers(
      RoleContext context,
      WorldTemplates templates,
      EntityRegistry registry,
      HookRunner runner,
      WorldMetrics metrics,
      Consumer<Entity> handOffIfAbroad) {
    this.context = context;
    this.templates = templates;
    this.registry = registry;
    this.runner = runner;
    this.metrics = metrics;
    this.handOffIfAbroad = handOffIfAbroad;
    hookedByTemplate = hookedByTemplate(templates);
  }

  void onReload() {
    hookedByTemplate = hookedByTemplate(templates);
    indexes.clear();
    reloadedMs = context.clock().nowMs();
    for (Entity entity : registry.all()) {
      Trail trail = entity.trail;
      if (trail != null) {
        // The way that crossed none of the old edges must not be checked against the new ones.
        trail.followedMs =
            Math.max(trail.followedMs, (double) Math.min(trail.clearUntilMs, reloadedMs));
        trail.clearUntilMs = 0;
      }
      watch(entity, false);
    }
  }

  /** Takes up an entity's path where its last owner's hooks left off. */
  public void watch(Entity entity, boolean movesMayFollow) {
    if (!hookedByTemplate.containsKey(entity.template())
        || entity.departure.leaving
        || entity.script.state().getEnded()) {
      entity.trail = null;
    } else if (entity.trail == null) {
      Trajectory trajectory = entity.body.trajectory();
      entity.trail =
          new Trail(
              trajectory,
              entity.instance(),
              Math.max(
                  (double) Math.max(trajectory.startMs(), reloadedMs),
                  Crossings.latestMs(entity.script.state())),
              movesMayFollow ? context.clock().nowMs() + AFTER_ADMISSION_MS : 0,
              () -> onTurn(entity));
      entity.trail.endAt(WallCollisions.clearUntilMs(entity.currentApproach(), Long.MAX_VALUE));
    }
    visitInNextRound(entity);
  }

  @Override
  public void onRemoved(Entity entity) {
    waiting.remove(entity);
  }

  void startRound() {
    if (due.isEmpty()) {
      due.addAll(waiting.takeDue(context.clock().nowMs()));
      metrics.visits.add(due.size());
      carryOn();
    }
  }

  /** Runs the hooks for the entity's path up to that time. */
  public void follow(Entity entity, long untilMs) {
    Trail trail = entity.trail;
    if (trail == null || closed) {
      return;
    }
    if (entity.control.frozen || entity.script.state().getDespawned()) {
      trail.skipToNewest();
    } else if (registry.get(entity.oid()) == entity && !awaitsFirstHooks(entity)) {
      followerOf(entity, trail).follow(untilMs);
    }
  }

  void leaveAll(Entity entity) {
    follow(entity, context.clock().nowMs());
    entity.trail = null;
    Crossings crossings = crossingsOf(entity);
    boolean more = true;
    while (more) {
      more = crossings.stepOut();
    }
  }

  void close() {
    closed = true;
    due.clear();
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
      catchUp(entity, nowMs);
      awaitNextEdge(entity);
    }
  }

  private void awaitNextEdge(Entity entity) {
    Trail trail = entity.trail;
    if (trail == null || registry.get(entity.oid()) != entity) {
      return;
    }
    if (entity.hasUnfollowedTurn() || !entity.ready) {
      visitInNextRound(entity);
    } else if (!entity.control.frozen && !entity.script.state().getDespawned()) {
      trail.clearUntilMs = followerOf(entity, trail).clearUntilMs();
      waiting.offer(entity, trail.clearUntilMs);
    }
  }

  private void visitInNextRound(Entity entity) {
    if (entity.trail != null && registry.get(entity.oid()) == entity) {
      waiting.offer(entity, 0);
    }
  }

  /** Not at once, since a hook may be running. */
  private void onTurn(Entity entity) {
    if (turned.isEmpty()) {
      context.loop().execute(this::followTurns);
    }
    turned.add(entity);
    visitInNextRound(entity);
  }

  private void followTurns() {
    List<Entity> entities = List.copyOf(turned);
    turned.clear();
    for (Entity entity : entities) {
      if (entity.hasUnfollowedTurn()) {
        catchUp(entity, entity.body.trajectory().startMs());
      }
    }
  }

  private void catchUp(Entity entity, long untilMs) {
    if (entity.trail != null && context.clock().nowMs() >= entity.trail.waitsUntilMs) {
      boolean keptHere = entity.hasUnfollowedTurn();
      follow(entity, untilMs);
      if (keptHere && !closed) {
        handOffIfAbroad.accept(entity);
      }
    }
  }

  /** Its login or spawn hooks come before those of any region. */
  private boolean awaitsFirstHooks(Entity entity) {
    return !entity.ready
        && !entity.script.state().getStarted()
        && !templates
            .world()
            .rules()
            .on(new Trigger(Trigger.Kind.START, "", entity.template()))
            .isEmpty();
  }

  private TrailFollower followerOf(Entity entity, Trail trail) {
    return new TrailFollower(entity, trail, crossingsOf(entity), id -> regionsFor(entity, id));
  }

  private Crossings crossingsOf(Entity entity) {
    return new Crossings(
        entity,
        scriptState -> registry.amend(entity, scriptState),
        (kind, region) ->
            runner.fire(entity, new Trigger(kind, region, entity.template()), Map.of()));
  }

  private @Nullable Regions regionsFor(Entity entity, long instance) {
    WorldTemplate worldTemplate = templates.of(instance);
    if (worldTemplate == null) {
      return null;
    }
    return indexes
        .computeIfAbsent(worldTemplate, unused -> new HashMap<>())
        .computeIfAbsent(
            entity.template(),
            template -> {
              Map<String, Area> hooked = new HashMap<>();
              for (String name : hookedByTemplate.getOrDefault(template, Set.of())) {
                Area area = worldTemplate.regions().get(name);
                if (area != null) {
                  hooked.put(name, area);
                }
              }
              return new Regions(hooked);
            });
  }

  private static Map<String, Set<String>> hookedByTemplate(WorldTemplates templates) {
    return templates
        .world()
        .rules()
        .triggers(Trigger.Kind.ENTER, Trigger.Kind.LEAVE)
        .collect(
            Collectors.groupingBy(
                Trigger::template, Collectors.mapping(Trigger::name, Collectors.toSet())));
  }
}
