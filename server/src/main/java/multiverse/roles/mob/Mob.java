package multiverse.roles.mob;

import multiverse.cluster.messages.BlockKey;
import multiverse.cluster.messages.EntityState;
import multiverse.cluster.messages.Epochs;
import multiverse.cluster.messages.Input;
import multiverse.cluster.messages.MobOrder;
import multiverse.cluster.messages.Notice;
import multiverse.cluster.messages.Placements;
import multiverse.cluster.messages.Status;
import multiverse.cluster.ownership.ControlledEntity;
import multiverse.game.definition.ObjectFootprint;
import multiverse.game.definition.Template;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.protocol.Correction;
import multiverse.protocol.FootprintChange;
import multiverse.protocol.Reason;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.geom.Envelope;

/** One mob or static object, from its claim to its end. */
final class Mob implements ControlledEntity.Listener {
  /** Why it has gone from this role. */
  enum End {
    /** Another role has it, or the world mislaid it. */
    LOST,
    DESPAWNED,
    /** Its spawner has changed or gone. */
    RETIRED
  }

  /** Hears of what must outlast this role. */
  interface Keeper {
    /** It may still be in the world for a moment. */
    void onDespawned(Mob mob, long timeMs);

    void onNewHome(Mob mob, Motion home);

    void onEnd(Mob mob);
  }

  /** It stops thinking when the world has been silent so long, so that stale paths do not queue. */
  private static final long PATIENCE_MS = 2000;

  /** How often an unseen mob that is still walking checks whether it has come into view. */
  private static final long DOZE_MS = 2000;

  private final MobContext mobContext;
  private final Keeper keeper;
  private final MobMovement movement;
  private final ThinkScheduler.Registration registration;
  private SpawnSlot slot;
  private End end = End.LOST;
  private long session;
  private @Nullable ControlledEntity entity;

  /** Null until the world has it. */
  private @Nullable BehaviourSelector selector;

  /** Null unless a hook has given it an order. */
  private @Nullable OrderRun order;

  private long pushedUntilMs;

  private long unansweredSinceMs = Activity.NEVER;

  Mob(MobContext mobContext, SpawnSlot slot, Keeper keeper) {
    this.mobContext = mobContext;
    this.slot = slot;
    this.keeper = keeper;
    movement =
        new MobMovement(
            slot,
            this::send,
            home -> keeper.onNewHome(this, home),
            this::wake,
            mobContext.grounds(),
            mobContext.metrics().paths);
    registration = mobContext.scheduler().registration(this::think);
  }

  SpawnSlot slot() {
    return slot;
  }

  long session() {
    return session;
  }

  End end() {
    return end;
  }

  /** It carries on from wherever the world has or had it, in that session or a later one. */
  void spawn(long firstSession) {
    long nowMs = mobContext.nowMs();
    // The clock serves as a session number: whoever takes the mob later wins.
    session = Math.max(nowMs, firstSession);
    EntityState.Builder state =
        EntityState.newBuilder()
            .setAppearance(movement.appearance)
            .setScriptState(slot.firstScriptState())
            .setEpoch(Epochs.of(firstSession, 0))
            .setStatus(
                Status.newBuilder()
                    .setPlacement(Placements.of(slot.instance(), movement.home.withStart(nowMs))));
    if (movement.appearance.getPerceptionRadiusM() > 0) {
      state.setBlock(BlockKey.landmarks(slot.instance()).toWire());
    }
    mobContext.footprints().await(slot);
    entity = mobContext.controller().take(state.build(), session, this);
  }

  /** Takes up a reloaded behaviour where it stands. */
  void redefine(SpawnSlot reloaded) {
    slot = reloaded;
    movement.world = slot.world();
    movement.home = slot.world().ground().landed(movement.home);
    if (selector != null && end == End.LOST) {
      movement.halt(mobContext.nowMs());
      startThinking();
    }
  }

  /** Has it plan again if a new footprint within these bounds is in its way. */
  void avoid(Envelope bounds) {
    long nowMs = mobContext.nowMs();
    if (end == End.LOST && movement.isBlockedWithin(bounds, nowMs)) {
      movement.halt(nowMs);
      wake();
    }
  }

  /** How its footprint differs from the map, or null until the world has told. */
  FootprintChange.@Nullable Builder footprintChange(ObjectFootprint footprint) {
    if (end == End.DESPAWNED) {
      return footprint.whileGone();
    }
    return selector == null
        ? null
        : footprint.whileAt(
            movement.trajectory.legAt(mobContext.nowMs()),
            movement.appearance.getName(),
            movement.scriptState().getPassable());
  }

  void retire() {
    leave(End.RETIRED);
  }

  void despawn(long timeMs) {
    if (leave(End.DESPAWNED)) {
      keeper.onDespawned(this, timeMs);
      mobContext.footprints().review(slot);
    }
  }

  @Override
  public void onStatus(Status status) {
    unansweredSinceMs = Activity.NEVER;
    movement.instance = status.getPlacement().getInstance();
    if (selector == null && end == End.LOST) {
      movement.trajectory = Placements.trajectory(status.getPlacement());
      onScriptState();
      startThinking();
    }
  }

  @Override
  public void onScriptState() {
    if (entity == null || end != End.LOST) {
      return;
    }
    long nowMs = mobContext.nowMs();
    if (selector != null
        && entity.scriptState().getPassable() != movement.scriptState().getPassable()) {
      mobContext.footprints().review(slot);
    }
    if (movement.adopt(entity.scriptState()) && selector != null && nowMs >= pushedUntilMs) {
      // Whatever it is doing finds that it has been stopped, and sets out again.
      movement.stand(
          Motion.standing(
              movement.at(nowMs), movement.trajectory.legAt(nowMs).yawRadians(), nowMs));
      wake();
    }
    MobOrder given = entity.scriptState().getOrder();
    boolean hasOrder = given.getBodyCase() != MobOrder.BodyCase.BODY_NOT_SET;
    if (order == null ? hasOrder : !order.isOf(given)) {
      order = hasOrder ? new OrderRun(movement, mobContext.perception(), given) : null;
      if (selector != null) {
        selector.interrupt();
        if (!hasOrder) {
          movement.halt(nowMs);
        }
      }
      wake();
    } else if (order != null) {
      order.follow(given);
    }
  }

  @Override
  public void onNotice(Notice notice) {
    if (notice.hasDespawn()) {
      despawn(mobContext.nowMs());
    } else if (notice.hasCorrection() && end == End.LOST) {
      execute(notice.getCorrection());
    } else if (notice.hasExtension()) {
      movement.calls().onAnswer(notice.getExtension());
    }
  }

  @Override
  public void onInDoubt(Input input) {
    // Paths are sent again, and nobody waits for a mob's words.
    if (input.hasExtension()) {
      movement.calls().onInDoubt(input.getExtension());
    }
  }

  @Override
  public void onEnded(Reason reason) {
    entity = null;
    registration.leave();
    if (selector != null) {
      selector.abandon();
    }
    keeper.onEnd(this);
    mobContext.footprints().review(slot);
  }

  /** Returns false if it is leaving already. */
  private boolean leave(End why) {
    if (end != End.LOST || entity == null) {
      return false;
    }
    end = why;
    registration.leave();
    entity.signal(Input.Signal.LEAVE);
    return true;
  }

  /**
   * A script has teleported or pushed it, or the world manager stopped it while this role was
   * silent.
   */
  private void execute(Correction correction) {
    Motion standing = Motion.fromWire(correction.getMotion());
    if (correction.getCause().isEmpty()) {
      movement.moveHome(standing);
      mobContext.footprints().review(slot);
    }
    pushedUntilMs = correction.hasPush() ? standing.startMs() : 0;
    if (correction.hasPush()) {
      movement.trajectory = standing;
    } else {
      movement.stand(standing);
    }
    wake();
  }

  private void wake() {
    if (selector != null && end == End.LOST) {
      registration.thinkAt(mobContext.nowMs());
    }
  }

  private void startThinking() {
    if (selector != null) {
      selector.abandon();
    }
    Motion leg = movement.trajectory.legAt(mobContext.nowMs());
    if (!leg.equals(slot.world().ground().landed(leg))) {
      // A reload has given the world terrain.
      movement.stand(leg.stoppedAt(mobContext.nowMs()));
    }
    mobContext.footprints().review(slot);
    selector = new BehaviourSelector(movement, mobContext, slot.spawner().template().behaviour());
    registration.thinkAt(mobContext.nowMs());
  }

  private void think() {
    long nowMs = mobContext.nowMs();
    if (nowMs < pushedUntilMs) {
      registration.thinkAt(pushedUntilMs);
      return;
    }
    if (pushedUntilMs != 0) {
      pushedUntilMs = 0;
      // This undoes any path that was on its way when the push came.
      movement.stand(movement.trajectory.legAt(nowMs));
    }
    Template template = slot.spawner().template();
    Point at = movement.at(nowMs);
    BlockKey block = BlockKey.at(movement.instance, at.x(), at.z());
    if (template.sleeps()
        && (order == null || order.hasEnded())
        && !mobContext.scheduler().isAttended(block)) {
      if (movement.isWalking(nowMs)) {
        registration.thinkAt(nowMs + DOZE_MS);
      } else {
        registration.sleepIn(block);
      }
    } else if (unansweredSinceMs < nowMs - PATIENCE_MS) {
      registration.thinkAt(nowMs + PATIENCE_MS);
    } else if (selector != null) {
      long dueMs = order == null ? selector.think(nowMs) : order.step(nowMs);
      if (end == End.LOST) {
        registration.thinkAt(dueMs);
      }
    }
  }

  private void send(Input.Builder input) {
    if (input.hasSignal()) {
      despawn(mobContext.nowMs());
    } else if (entity != null) {
      unansweredSinceMs = Math.min(unansweredSinceMs, mobContext.nowMs());
      // Thinking pauses long before the queue is full.
      entity.offer(input);
    }
  }
}
