package multiverse.mob;

import multiverse.control.Controlled;
import multiverse.definition.Template;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.messages.BlockKey;
import multiverse.messages.Dossiers;
import multiverse.messages.EntityState;
import multiverse.messages.Epochs;
import multiverse.messages.Input;
import multiverse.messages.Notice;
import multiverse.messages.Placements;
import multiverse.messages.Status;
import multiverse.protocol.Correction;
import multiverse.protocol.Reason;
import org.jspecify.annotations.Nullable;

/** One mob or static object, from its claim to its end. */
final class Mob implements Controlled.Listener {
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

  private final Habitat habitat;
  private final Keeper keeper;
  private final Body body;
  private final Agenda.Seat seat;
  private Slot slot;
  private End end = End.LOST;
  private long session;
  private @Nullable Controlled entity;

  /** Null until the world has it. */
  private @Nullable Mind mind;

  private long unansweredSinceMs = Activity.NEVER;

  Mob(Habitat habitat, Slot slot, Keeper keeper) {
    this.habitat = habitat;
    this.slot = slot;
    this.keeper = keeper;
    body =
        new Body(slot, this::send, home -> keeper.onNewHome(this, home), habitat.figures().paths);
    seat = habitat.agenda().seat(this::think);
  }

  Slot slot() {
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
    long nowMs = habitat.nowMs();
    // The clock serves as a session number: whoever takes the mob later wins.
    session = Math.max(nowMs, firstSession);
    EntityState.Builder state =
        EntityState.newBuilder()
            .setAppearance(body.appearance)
            .setDossier(Dossiers.of(slot.spawner().template().properties()))
            .setEpoch(Epochs.of(firstSession, 0))
            .setStatus(
                Status.newBuilder()
                    .setPlacement(Placements.of(slot.instance(), body.home.withStart(nowMs))));
    if (body.appearance.getPerceptionRadiusM() > 0) {
      state.setBlock(BlockKey.landmarks(slot.instance()).toWire());
    }
    entity = habitat.controller().take(state.build(), session, this);
  }

  /** Takes up a reloaded behaviour where it stands. */
  void redefine(Slot reloaded) {
    slot = reloaded;
    body.world = slot.world();
    if (mind != null && end == End.LOST) {
      body.halt(habitat.nowMs());
      startThinking();
    }
  }

  void retire() {
    leave(End.RETIRED);
  }

  void despawn(long timeMs) {
    if (leave(End.DESPAWNED)) {
      keeper.onDespawned(this, timeMs);
    }
  }

  @Override
  public void onStatus(Status status) {
    unansweredSinceMs = Activity.NEVER;
    body.instance = status.getPlacement().getInstance();
    if (mind == null && end == End.LOST) {
      body.trajectory = Placements.trajectory(status.getPlacement());
      startThinking();
    }
  }

  @Override
  public void onNotice(Notice notice) {
    if (notice.hasDespawn()) {
      despawn(habitat.nowMs());
    } else if (notice.hasCorrection() && end == End.LOST) {
      obey(notice.getCorrection());
    }
  }

  @Override
  public void onInDoubt(Input input) {
    // Paths are sent again, and nobody waits for a mob's words.
  }

  @Override
  public void onEnded(Reason reason) {
    entity = null;
    seat.leave();
    if (mind != null) {
      mind.abandon();
    }
    keeper.onEnd(this);
  }

  /** Returns false if it is leaving already. */
  private boolean leave(End why) {
    if (end != End.LOST || entity == null) {
      return false;
    }
    end = why;
    seat.leave();
    entity.signal(Input.Signal.LEAVE);
    return true;
  }

  /** A script has teleported it, or the world manager stopped it while this role was silent. */
  private void obey(Correction correction) {
    Motion standing = Motion.fromWire(correction.getMotion());
    if (correction.getCause().isEmpty()) {
      body.moveHome(standing);
    }
    body.stand(standing);
    seat.thinkAt(habitat.nowMs());
  }

  private void startThinking() {
    if (mind != null) {
      mind.abandon();
    }
    mind = new Mind(body, habitat, slot.spawner().template().behaviour());
    seat.thinkAt(habitat.nowMs());
  }

  private void think() {
    long nowMs = habitat.nowMs();
    Template template = slot.spawner().template();
    Point at = body.at(nowMs);
    BlockKey block = BlockKey.at(body.instance, at.x(), at.z());
    if (template.sleeps() && !habitat.agenda().isAttended(block)) {
      if (body.isWalking(nowMs)) {
        seat.thinkAt(nowMs + DOZE_MS);
      } else {
        seat.sleepIn(block);
      }
    } else if (unansweredSinceMs < nowMs - PATIENCE_MS) {
      seat.thinkAt(nowMs + PATIENCE_MS);
    } else if (mind != null) {
      long dueMs = mind.think(nowMs);
      if (end == End.LOST) {
        seat.thinkAt(dueMs);
      }
    }
  }

  private void send(Input.Builder input) {
    if (input.hasSignal()) {
      despawn(habitat.nowMs());
    } else if (entity != null) {
      unansweredSinceMs = Math.min(unansweredSinceMs, habitat.nowMs());
      // Thinking pauses long before the queue is full.
      entity.offer(input);
    }
  }
}
