package multiverse.mob;

import java.util.function.Consumer;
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

  /** It stops thinking when the world has been silent so long, so that stale paths do not queue. */
  private static final long PATIENCE_MS = 2000;

  /** How often an unseen mob that is still walking checks whether it has come into view. */
  private static final long DOZE_MS = 2000;

  private final Habitat habitat;
  private final Consumer<Mob> onEnd;
  private final Body body;
  private final Agenda.Seat seat;
  private Slot slot;
  private End end = End.LOST;
  private @Nullable Controlled entity;

  /** Null until the world has it. */
  private @Nullable Mind mind;

  private long unansweredSinceMs = Activity.NEVER;

  Mob(Habitat habitat, Slot slot, Consumer<Mob> onEnd) {
    this.habitat = habitat;
    this.slot = slot;
    this.onEnd = onEnd;
    body = new Body(slot, this::send, habitat.figures().paths);
    seat = habitat.agenda().seat(this::think);
  }

  Slot slot() {
    return slot;
  }

  Motion home() {
    return body.home;
  }

  End end() {
    return end;
  }

  /** Unless it starts afresh, it carries on from wherever the world has it, or last had it. */
  void spawn(boolean afresh) {
    // The clock serves as a session number: whoever takes the mob later wins.
    long nowMs = habitat.nowMs();
    EntityState.Builder state =
        EntityState.newBuilder()
            .setAppearance(body.appearance)
            .setDossier(Dossiers.of(slot.spawner().template().properties()))
            .setEpoch(Epochs.of(afresh ? nowMs : 0, 0))
            .setStatus(
                Status.newBuilder()
                    .setPlacement(Placements.of(slot.instance(), body.home.withStart(nowMs))));
    if (body.appearance.getPerceptionRadiusM() > 0) {
      state.setBlock(BlockKey.landmarks(slot.instance()).toWire());
    }
    entity = habitat.controller().take(state.build(), nowMs, this);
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

  void leave(End why) {
    if (end == End.LOST && entity != null) {
      end = why;
      seat.leave();
      entity.signal(Input.Signal.LEAVE);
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
      leave(End.DESPAWNED);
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
    onEnd.accept(this);
  }

  /** A script has teleported it, or the world manager stopped it while this role was silent. */
  private void obey(Correction correction) {
    Motion standing = Motion.fromWire(correction.getMotion());
    if (correction.getCause().isEmpty()) {
      body.home = standing;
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
      leave(End.DESPAWNED);
    } else if (entity != null) {
      unansweredSinceMs = Math.min(unansweredSinceMs, habitat.nowMs());
      // Thinking pauses long before the queue is full.
      entity.offer(input);
    }
  }
}
