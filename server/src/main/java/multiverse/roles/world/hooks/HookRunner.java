package multiverse.roles.world.hooks;

import com.google.common.base.Ascii;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import multiverse.cluster.messages.CallOutcome;
import multiverse.game.hooks.Hook;
import multiverse.game.hooks.Trigger;
import multiverse.game.instances.WorldTemplates;
import multiverse.platform.role.RoleContext;
import multiverse.platform.role.RoleSettings;
import multiverse.protocol.Datum;
import multiverse.roles.world.entities.Entity;
import multiverse.roles.world.entities.EntityRegistry;
import multiverse.roles.world.entities.OpenRuns;
import multiverse.roles.world.metrics.WorldMetrics;
import multiverse.script.TimeLimit;
import org.jspecify.annotations.Nullable;

/**
 * Starts runs of hooks, and decides when each takes its next step. An entity's hooks pause while it
 * is between two sessions or its properties are not settled, and all pause without the lease.
 */
final class HookRunner {
  private static final int MAX_OPEN_RUNS = 20_000;
  private static final int MAX_PAUSED_RUNS_PER_ENTITY = 1000;

  private final RoleContext context;
  private final WorldTemplates templates;
  private final EntityRegistry registry;
  private final WorldMetrics metrics;
  private final BooleanSupplier holdsLease;
  private final HookContext.Services services;
  private final Consumer<Entity> afterRun;
  final HookRun.Limits limits;

  /** The OIDs of the entities that have runs due. */
  private final Set<Long> due = new LinkedHashSet<>();

  private int openRuns;
  private boolean stepSoon;
  private boolean stepping;
  private boolean closed;

  HookRunner(
      RoleContext context,
      WorldMetrics metrics,
      BooleanSupplier holdsLease,
      HookContext.Services services,
      Consumer<Entity> afterRun) {
    this.context = context;
    this.metrics = metrics;
    this.holdsLease = holdsLease;
    this.services = services;
    this.afterRun = afterRun;
    templates = services.templates();
    registry = services.registry();
    limits =
        new HookRun.Limits(
            context.clock(),
            new TimeLimit(context.settings().get(RoleSettings.HOOK_TIME_LIMIT_MS)),
            new Overruns(context.clock()),
            metrics);
  }

  static CallOutcome refusal(String reason) {
    return CallOutcome.newBuilder().setRefusal(Ascii.truncate(reason, 4000, "...")).build();
  }

  /** Runs the hooks of an event that wants no answer. */
  void fire(Entity entity, Trigger trigger, Map<String, Datum> data) {
    for (Hook hook : templates.world().rules().on(trigger)) {
      start(entity, hook, data, 0, null);
    }
  }

  /**
   * Runs the one hook of a command, message or call. The answer comes once, unless the entity goes.
   *
   * @param playerOid the player whose action led to a call, or zero
   */
  void ask(
      Entity entity,
      Trigger trigger,
      Map<String, Datum> data,
      long playerOid,
      Consumer<CallOutcome> onAnswer) {
    List<Hook> hooks = templates.world().rules().on(trigger);
    if (hooks.isEmpty()) {
      String kind = trigger.kind().name().toLowerCase(Locale.ROOT);
      onAnswer.accept(
          refusal("The world has no hook for the " + kind + " \"" + trigger.name() + "\""));
    } else if (entity.script.state().getDespawned() || entity.script.state().getEnded()) {
      onAnswer.accept(refusal(entity.appearance.getName() + " has left the world"));
    } else {
      start(entity, hooks.get(0), data, playerOid, onAnswer);
    }
  }

  /** Runs the action once the entity's runs that are due now have each taken a step. */
  void afterDueRuns(Entity entity, Runnable action) {
    if (entity.runs.due.isEmpty()) {
      action.run();
      return;
    }
    enqueue(entity, action);
  }

  /**
   * Runs the action when the hooks that it fires can begin at once. Had it noted earlier that they
   * have run, a failover could start from that note.
   */
  void whenFree(Entity entity, Consumer<Entity> action) {
    if (isFree(entity)) {
      action.accept(entity);
      return;
    }
    enqueue(
        entity,
        () -> {
          List<OpenRuns.Run> later = List.copyOf(entity.runs.due);
          entity.runs.due.clear();
          action.accept(Objects.requireNonNull(registry.get(entity.oid())));
          entity.runs.due.addAll(later);
        });
  }

  private void enqueue(Entity entity, Runnable action) {
    due.add(entity.oid());
    entity.runs.due.addLast(
        new OpenRuns.Run() {
          @Override
          public void step() {
            action.run();
          }

          @Override
          public void abandon(boolean isFault) {}
        });
  }

  /** True if a hook that started now would run at once. */
  boolean isFree(Entity entity) {
    return entity.runs.due.isEmpty() && mayStep(entity);
  }

  /** Carries on with the runs that are due and not paused. */
  void stepAll() {
    stepSoon = false;
    stepping = true;
    for (long oid : List.copyOf(due)) {
      Entity entity = registry.get(oid);
      for (int left = entity == null ? 0 : entity.runs.due.size();
          left > 0 && entity != null && !entity.runs.due.isEmpty() && mayStep(entity);
          left--) {
        entity.runs.due.removeFirst().step();
      }
      if (entity == null || entity.runs.due.isEmpty()) {
        due.remove(oid);
      }
    }
    stepping = false;
  }

  /** Has {@link #stepAll} run once the task in hand is done. */
  void stepSoon() {
    if (!stepSoon && !due.isEmpty()) {
      stepSoon = true;
      if (stepping) {
        // A hook whose requests are answered at once must leave the loop time for its timers.
        context.loop().schedule(1, this::stepAll);
      } else {
        context.loop().execute(this::stepAll);
      }
    }
  }

  /** Ends its runs where they are. */
  void abandon(Entity entity) {
    entity.runs.due.clear();
    for (OpenRuns.Run run : List.copyOf(entity.runs.all)) {
      run.abandon(entity.departure.leaving && !entity.control.frozen && !closed);
    }
  }

  void sweep() {
    limits.overruns().sweep();
  }

  void onReload() {
    limits.overruns().clear();
    metrics.scriptFaults.onReload();
  }

  boolean isClosed() {
    return closed;
  }

  /** Hooks that are waiting go no further. */
  void close() {
    closed = true;
    registry.all().forEach(this::abandon);
  }

  private boolean mayStep(Entity entity) {
    return !closed
        && entity.ready
        && !entity.control.frozen
        && !ScriptInventory.awaitsProperties(entity)
        && holdsLease.getAsBoolean();
  }

  private void start(
      Entity entity,
      Hook hook,
      Map<String, Datum> data,
      long playerOid,
      @Nullable Consumer<CallOutcome> onAnswer) {
    boolean free = isFree(entity);
    if (!free
        && (entity.runs.due.size() >= MAX_PAUSED_RUNS_PER_ENTITY || openRuns >= MAX_OPEN_RUNS)) {
      metrics.skippedHooks.increment();
      if (onAnswer != null) {
        onAnswer.accept(refusal("Too much is waiting for the world's script"));
      }
      return;
    }
    long cause = playerOid == 0 && entity.isPlayer() ? entity.oid() : playerOid;
    HookContext hookContext = new HookContext(services, entity, cause);
    HookRun run = new HookRun(limits, new Schedule(hookContext), hookContext, hook, data, onAnswer);
    openRuns++;
    entity.runs.all.add(run);
    if (free) {
      run.step();
    } else {
      entity.runs.due.addLast(run);
      due.add(entity.oid());
      stepSoon();
    }
  }

  private final class Schedule implements HookRun.Scheduler {
    private final HookContext hookContext;

    Schedule(HookContext hookContext) {
      this.hookContext = hookContext;
    }

    @Override
    public void requireRoomToWait(Hook hook) {
      if (openRuns > MAX_OPEN_RUNS) {
        throw hook.fault("stopped: " + MAX_OPEN_RUNS + " hooks are waiting already");
      }
    }

    @Override
    public void onDue(HookRun run, boolean hasSetProperties) {
      Entity entity = hookContext.entity();
      // It must see what it set before the hooks that were paused for it can change that.
      if (hasSetProperties) {
        entity.runs.due.addFirst(run);
      } else {
        entity.runs.due.addLast(run);
      }
      due.add(entity.oid());
      stepSoon();
    }

    @Override
    public void onEnded(HookRun run) {
      Entity entity = hookContext.entity();
      openRuns--;
      entity.runs.all.remove(run);
      if (registry.isAbroad(entity)) {
        // Not at once, since other hooks may be due for the same event.
        context
            .loop()
            .execute(
                () -> {
                  if (!closed) {
                    afterRun.accept(entity);
                  }
                });
      }
    }
  }
}
