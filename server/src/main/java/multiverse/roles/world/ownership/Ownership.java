package multiverse.roles.world.ownership;

import java.util.function.Predicate;
import multiverse.cluster.messages.BlockKey;
import multiverse.cluster.messages.EntityState;
import multiverse.cluster.messages.Epoch;
import multiverse.cluster.messages.Epochs;
import multiverse.cluster.messages.Input;
import multiverse.cluster.messages.Placement;
import multiverse.cluster.messages.Placements;
import multiverse.cluster.messages.Report;
import multiverse.cluster.messages.Request;
import multiverse.cluster.messages.Requests;
import multiverse.cluster.messages.ScriptState;
import multiverse.cluster.messages.Status;
import multiverse.game.instances.WorldTemplates;
import multiverse.geometry.Motion;
import multiverse.platform.role.RoleContext;
import multiverse.platform.role.RoleSettings;
import multiverse.roles.world.entities.CensusResponder;
import multiverse.roles.world.entities.Entity;
import multiverse.roles.world.entities.EntityRegistry;
import multiverse.roles.world.entities.Fences;
import multiverse.roles.world.entities.Reporter;
import multiverse.roles.world.hooks.HookDispatcher;
import multiverse.roles.world.input.InputRules;
import multiverse.roles.world.input.InputTimer;
import multiverse.roles.world.metrics.WorldMetrics;
import multiverse.roles.world.saving.EntitySaver;
import multiverse.tracing.Step;
import org.jspecify.annotations.Nullable;

/** Which entities are this world manager's: it answers controllers, and lets go of what is not. */
public final class Ownership {
  public final Headcount headcount = new Headcount();

  private final RoleContext context;
  private final WorldTemplates templates;
  private final HookDispatcher hookDispatcher;
  private final EntityRegistry registry;
  private final Reporter reporter;
  private final InputRules rules;
  private final EntitySaver saver;
  private final CensusResponder census;
  private final WorldMetrics metrics;

  private final Fences fences;
  private final Departures departures;
  private final TerritoryBorders borders;
  private final SweepList sweepList;
  private final InputTimer timer;
  private final long graceMs;

  public Ownership(
      RoleContext context,
      WorldTemplates templates,
      HookDispatcher hookDispatcher,
      EntityRegistry registry,
      TerritoryBorders borders,
      Reporter reporter,
      InputRules rules,
      EntitySaver saver,
      Fences fences,
      CensusResponder census,
      WorldMetrics metrics) {
    this.context = context;
    this.templates = templates;
    this.hookDispatcher = hookDispatcher;
    this.registry = registry;
    this.borders = borders;
    sweepList = new SweepList(borders);
    this.reporter = reporter;
    this.rules = rules;
    this.saver = saver;
    this.fences = fences;
    this.census = census;
    this.metrics = metrics;

    departures = new Departures(context.clock(), registry, hookDispatcher, saver, this::onDeparted);
    timer = new InputTimer(context.requests());
    graceMs = context.settings().get(RoleSettings.RESUME_GRACE_MS);
    registry.addListener(headcount);
    registry.addListener(sweepList);
  }

  public void handle(Requests from, Request request) {
    Entity entity = registry.get(request.getOid());
    if (request.hasAdmit()) {
      admit(from, request, entity);
    } else if (request.getOrder() == Request.Order.CLAIM) {
      claim(from, request, entity);
    } else if (entity == null || !isSame(entity.epoch, request.getEpoch())) {
      if (request.getOrder() != Request.Order.FORGET) {
        refuse(from, request, entity);
      }
    } else if (request.getOrder() == Request.Order.FORGET) {
      if (entity.control.controller.equals(from.getController())) {
        registry.confirmAll(entity);
        letGo(entity, entity.body.block, entity.script.state());
      }
    } else if (isSuperseded(request, entity)) {
      refuse(from, request, entity);
    } else {
      steer(entity, request);
    }
  }

  /** Follows entities that move in silence into other blocks and territories. */
  public void refileMoved() {
    long nowMs = context.clock().nowMs();
    for (Entity entity : registry.takeDueForRefiling(nowMs)) {
      metrics.visits.increment();
      if (!entity.control.frozen) {
        if (!entity.positionAt(nowMs).isInWorld()) {
          registry.correct(entity, entity.stoppedAt(nowMs), "outside the world");
          releaseIfAbroad(entity);
        } else if (registry.refile(entity, nowMs)) {
          releaseIfAbroad(entity);
        }
      }
    }
  }

  /** Hands off the next of those that a change of territory has displaced. */
  public void releaseDisplaced() {
    for (Entity entity : borders.takeDisplaced()) {
      if (registry.get(entity.oid()) == entity) {
        sweepList.add(entity);
        releaseIfAbroad(entity);
      }
    }
  }

  /** Returns true while some entities are still leaving. */
  public boolean advanceDepartures() {
    return departures.advanceAll();
  }

  public void onTerritoryChange() {
    borders.onTerritoryChange(registry.all());
    registry.all().forEach(sweepList::add);
    releaseDisplaced();
  }

  /** Repeats what may have been lost, and deals with entities whose controller is gone. */
  public void sweep(Predicate<String> memberIsGone) {
    long nowMs = context.clock().nowMs();
    fences.expire(nowMs, saver::isUnsaved);
    for (Entity entity : sweepList.due(memberIsGone)) {
      metrics.visits.increment();
      Long orphanedMs = entity.control.orphanedMs;
      if (!memberIsGone.test(entity.control.member)) {
        entity.control.orphanedMs = null;
        releaseIfAbroad(entity);
        if (entity.control.frozen || !entity.notices.isEmpty()) {
          reporter.status(entity);
        } else if (!registry.belongsElsewhere(entity) && !mayCrossUnseen(entity, nowMs)) {
          sweepList.settle(entity);
        }
      } else if (orphanedMs == null) {
        entity.control.orphanedMs = nowMs;
        if (!entity.control.frozen) {
          registry.correct(entity, entity.stoppedAt(nowMs), "its proxy was silent");
        }
      } else if (nowMs - orphanedMs >= graceMs) {
        dropOrphan(entity);
      }
    }
  }

  /** Refiling notices only the edges of blocks, and a border may run through one. */
  private boolean mayCrossUnseen(Entity entity, long nowMs) {
    return !borders.isWellInside(entity) && entity.body.trajectory().legAt(nowMs).isMoving();
  }

  /** The store knows of a newer owner, or the character is deleted. */
  public void onSaveRefused(Entity entity) {
    if (registry.running(entity.oid()) == entity) {
      Report.Verdict verdict =
          entity.departure.leaving ? Report.Verdict.ABSENT : Report.Verdict.SUPERSEDED;
      reporter.verdict(entity.control.controller, entity.oid(), entity.epoch, verdict);
      letGo(entity, null, HookDispatcher.remainsOf(entity));
    }
  }

  public int fenceCount() {
    return fences.size();
  }

  private void claim(Requests from, Request claim, @Nullable Entity entity) {
    if (isSuperseded(claim, entity)) {
      refuse(from, claim, entity);
      return;
    }
    if (entity != null
        && entity.isPlayer()
        && entity.departure.leaving
        && !entity.control.frozen
        && entity.epoch.getSession() < claim.getEpoch().getSession()) {
      // The claim is repeated until the logout is over. Its proxy may have dropped the old session.
      departures.seal(entity);
      return;
    }
    fences.raise(
        claim.getOid(),
        claim.getEpoch(),
        fences.lastState(claim.getOid()),
        context.clock().nowMs());
    if (entity == null) {
      reporter.claimed(from.getController(), claim, fences.lastState(claim.getOid()), false);
      return;
    }
    if (entity.epoch.getSession() < claim.getEpoch().getSession()
        && !entity.control.controller.equals(from.getController())) {
      reporter.verdict(
          entity.control.controller, entity.oid(), entity.epoch, Report.Verdict.SUPERSEDED);
    }
    sweepList.onClaim(entity, from.getMember());
    entity.control.controller = from.getController();
    entity.control.member = from.getMember();
    freeze(entity);
    // One who comes back in the middle of a logout logs in afresh.
    ScriptState scriptState =
        entity.isPlayer() && entity.script.state().getEnded()
            ? HookDispatcher.remainsOf(entity)
            : entity.script.state();
    reporter.claimed(
        from.getController(),
        claim,
        stateForNextSession(entity, scriptState),
        entity.hasWaitingHooksOrEvents());
  }

  private void admit(Requests from, Request request, @Nullable Entity earlier) {
    long nowMs = context.clock().nowMs();
    if (earlier != null
        && isSame(earlier.epoch, request.getEpoch())
        && !isSuperseded(request, earlier)) {
      // The answer was lost. A repeat never thaws.
      reporter.urgentStatus(earlier);
      return;
    }
    if (!isNewer(request.getEpoch(), highestEpoch(request, earlier))
        || nowMs - request.getDecidedMs() > Fences.LIFETIME_MS) {
      refuse(from, request, earlier);
      return;
    }
    Status status = request.getAdmit().getStatus();
    Placement placement =
        status.hasPlacement()
            ? status.getPlacement()
            : Placements.of(
                0, Motion.standing(templates.world().main().definition().spawnPoint(), 0, nowMs));
    Entity entity = new Entity(request.getAdmit(), placement, from, earlier);
    fences.raise(entity.oid(), entity.epoch, null, nowMs);
    if (earlier != null) {
      if (earlier.epoch.getSession() < entity.epoch.getSession()) {
        saver.onSuperseded(earlier);
      }
      registry.confirmAll(earlier);
    }
    hookDispatcher.beforeAdmission(entity);
    registry.add(entity);
    rules.admit(entity, status);
    census.noteAdmission(entity);
    hookDispatcher.onAdmitted(entity);
    reporter.urgentStatus(entity);
    // A despawned mob waits for its controller, which must note the death.
    if (entity.script.state().getEnded()
        && (entity.isPlayer() || !entity.script.state().getDespawned())) {
      departures.begin(entity, true);
    }
    releaseIfAbroad(entity);
  }

  private void steer(Entity entity, Request request) {
    registry.confirm(entity, request.getNoticesSeen());
    if (request.getOrder() == Request.Order.CONFIRM) {
      // Its events may have kept it here.
      releaseIfAbroad(entity);
      return;
    }
    reporter.status(entity);
    if (entity.control.frozen
        || entity.departure.leaving
        || request.getInputNumber() != entity.control.applied + 1) {
      return;
    }
    boolean leaves = request.getInput().getSignal() == Input.Signal.LEAVE;
    // A departure takes time, so its input stays unacknowledged: a failover must send it again.
    if (!leaves) {
      entity.control.applied++;
    }
    Step step = timer.begin(request.getInput());
    rules.apply(entity, request.getInput());
    step.end(null);
    if (leaves) {
      departures.begin(entity, true);
    } else {
      releaseIfAbroad(entity);
    }
  }

  /** The session stays resumable, from the store: its client did not choose to leave. */
  private void dropOrphan(Entity entity) {
    if (entity.control.frozen) {
      // It may have had another owner since, whose saves must still count.
      saver.saveLast(entity, false);
      onDeparted(entity);
    } else {
      departures.seal(entity);
      departures.begin(entity, false);
    }
  }

  private void onDeparted(Entity entity) {
    if (!entity.control.frozen) {
      reporter.verdict(
          entity.control.controller, entity.oid(), entity.epoch, Report.Verdict.ABSENT);
    }
    letGo(entity, null, HookDispatcher.remainsOf(entity));
  }

  public void releaseIfAbroad(Entity entity) {
    if (registry.isAbroad(entity) && registry.get(entity.oid()) == entity) {
      freeze(entity);
      metrics.handOffs.increment();
      // Otherwise one who keeps crossing could miss every owner's periodic save.
      saver.save(entity);
      reporter.urgentStatus(entity);
    }
  }

  private void freeze(Entity entity) {
    headcount.strikeOff(entity);
    entity.control.frozen = true;
    sweepList.add(entity);
  }

  private void letGo(Entity entity, @Nullable BlockKey destination, ScriptState remains) {
    long nowMs = context.clock().nowMs();
    registry.stopQuietly(entity);
    fences.raise(entity.oid(), entity.epoch, stateForNextSession(entity, remains), nowMs);
    registry.remove(entity, destination);
    hookDispatcher.onGone(entity);
  }

  /** A later owner of this session may have stored more, so the next session must look. */
  private static EntityState stateForNextSession(Entity entity, ScriptState scriptState) {
    return entity.state().toBuilder()
        .setScriptState(
            scriptState.getRestored()
                ? scriptState.toBuilder().setRestored(false).setOrigin(entity.saveEpoch()).build()
                : scriptState)
        .build();
  }

  private void refuse(Requests from, Request request, @Nullable Entity entity) {
    reporter.verdict(
        from.getController(),
        request.getOid(),
        request.getEpoch(),
        isSuperseded(request, entity) ? Report.Verdict.SUPERSEDED : Report.Verdict.ABSENT);
  }

  private boolean isSuperseded(Request request, @Nullable Entity entity) {
    Epoch highest = highestEpoch(request, entity);
    return highest.getSession() != request.getEpoch().getSession()
        && !isNewer(request.getEpoch(), highest);
  }

  private Epoch highestEpoch(Request request, @Nullable Entity entity) {
    Epoch fenced = fences.highest(request.getOid());
    return entity != null && Epochs.compare(entity.epoch, fenced) > 0 ? entity.epoch : fenced;
  }

  private static boolean isNewer(Epoch a, Epoch b) {
    return Epochs.compare(a, b) > 0;
  }

  private static boolean isSame(Epoch a, Epoch b) {
    return Epochs.compare(a, b) == 0;
  }
}
