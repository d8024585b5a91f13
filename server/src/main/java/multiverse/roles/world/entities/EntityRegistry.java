package multiverse.roles.world.entities;

import com.google.common.primitives.Longs;
import it.unimi.dsi.fastutil.longs.Long2ObjectLinkedOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ObjDoubleConsumer;
import multiverse.cluster.messages.BlockKey;
import multiverse.cluster.messages.ChatVerdict;
import multiverse.cluster.messages.Emission;
import multiverse.cluster.messages.Notice;
import multiverse.cluster.messages.Placements;
import multiverse.cluster.messages.ScriptState;
import multiverse.cluster.messages.ScriptStates;
import multiverse.cluster.messages.Speech;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.geometry.Trajectory;
import multiverse.platform.role.DeadlineQueue;
import multiverse.platform.text.OneLine;
import multiverse.protocol.Audience;
import multiverse.protocol.Chat;
import multiverse.protocol.Correction;
import multiverse.protocol.Extension;
import multiverse.protocol.Reason;
import multiverse.time.Clock;
import org.jspecify.annotations.Nullable;

/** The entities that are here, and every change to them that others must hear of. */
public final class EntityRegistry {
  /** Unconfirmed notices travel in one message on the bus. */
  private static final int MAX_NOTICE_BYTES = 250_000;

  private final Clock clock;
  private final BlockPublisher blocks;
  private final Reporter reporter;
  private final Long2ObjectMap<Entity> byOid = new Long2ObjectLinkedOpenHashMap<>();
  private final Borders borders;
  private final List<EntityListener> listeners = new ArrayList<>();
  private final DeadlineQueue<Entity> refileQueue = new DeadlineQueue<>();

  public EntityRegistry(Clock clock, BlockPublisher blocks, Reporter reporter, Borders borders) {
    this.clock = clock;
    this.blocks = blocks;
    this.reporter = reporter;
    this.borders = borders;
  }

  public void addListener(EntityListener listener) {
    listeners.add(listener);
  }

  public @Nullable Entity get(long oid) {
    return byOid.get(oid);
  }

  /** Null unless it is here, and not frozen. */
  public @Nullable Entity running(long oid) {
    Entity entity = byOid.get(oid);
    return entity == null || entity.control.frozen ? null : entity;
  }

  public Collection<Entity> filedIn(BlockKey block) {
    return blocks.listedIn(block);
  }

  /**
   * Visits those filed in the block that are within the range, and maybe others, with their squared
   * distances.
   */
  public void visitNear(
      BlockKey block, Point centre, double rangeM, ObjDoubleConsumer<Entity> visitor) {
    blocks.visitNear(block, centre, rangeM, clock.nowMs(), visitor);
  }

  public Set<BlockKey> blocksInUse() {
    return blocks.keys();
  }

  public Collection<Entity> all() {
    return byOid.values();
  }

  /** Replaces any earlier copy, without onlookers seeing a leave. */
  public void add(Entity entity) {
    entity.body.block = entity.blockAt(clock.nowMs());
    Entity earlier = byOid.get(entity.oid());
    if (earlier != null) {
      remove(earlier, entity.body.block);
    }
    byOid.put(entity.oid(), entity);
    blocks.list(entity);
    refileBy(entity, 0);
    notifyListeners(entity, listener -> listener.onAdded(entity));
  }

  public void remove(Entity entity, @Nullable BlockKey destination) {
    notifyListeners(entity, listener -> listener.onRemoved(entity));
    byOid.remove(entity.oid());
    refileQueue.remove(entity);
    reporter.cancelStatus(entity);
    blocks.delist(entity, destination);
  }

  public void move(Entity entity, Trajectory trajectory) {
    entity.body.setTrajectory(trajectory);
    entity.body.pushEnd = null;
    entity.body.version++;
    if (entity.trail != null) {
      entity.trail.add(trajectory, entity.instance());
    }
    if (!refile(entity, clock.nowMs())) {
      blocks.change(entity);
    }
  }

  /** Moves an entity against its client's will, and tells the client. */
  public void correct(Entity entity, Motion motion, String cause) {
    move(entity, motion);
    tellCorrection(entity, cause);
  }

  /**
   * Sets an entity on a motion that lasts until {@code end} starts. Its client has yet to be told.
   */
  public void push(Entity entity, Motion motion, Motion end) {
    move(entity, motion);
    entity.body.pushEnd = end;
    entity.allowance.onTeleport();
  }

  /** Tells its client what its trajectory is. Moves that were made before that are ignored. */
  public void tellCorrection(Entity entity, String cause) {
    Entity.Body body = entity.body;
    Correction.Builder correction =
        Correction.newBuilder()
            .setMotion(body.placement().getMotion())
            .setNumber(++body.correction)
            .setInstance(entity.instance())
            .setCause(cause);
    if (body.pushEnd != null) {
      correction.setPush(correction.getMotion()).setMotion(body.pushEnd.toWire());
    }
    tell(entity, Notice.newBuilder().setCorrection(correction));
  }

  public void teleport(Entity entity, long instance, Point to) {
    long nowMs = clock.nowMs();
    entity.body.instance = instance;
    entity.allowance.onTeleport();
    correct(
        entity, Motion.standing(to, entity.body.trajectory().legAt(nowMs).yawRadians(), nowMs), "");
  }

  /** Stops an entity that is being let go. Nobody is told, and its notices are dropped. */
  public void stopQuietly(Entity entity) {
    entity.notices.confirmThrough(entity.lastNotice);
    entity.body.encoded = Placements.of(entity.instance(), entity.stoppedAt(clock.nowMs()));
    entity.body.pushEnd = null;
  }

  /** Changes the script state in a way that its controller need not hear of. */
  public void amendQuietly(Entity entity, ScriptState scriptState) {
    entity.script.set(entity.script.number(), scriptState);
  }

  /**
   * Changes the script state, and has it sent to the controller. Others wait for {@link #confirm}.
   */
  public void amend(Entity entity, ScriptState scriptState) {
    entity.notices.withdraw(entity.script.number());
    entity.script.set(++entity.lastNotice, scriptState);
    entity.notices.add(Notice.newBuilder().setNumber(entity.script.number()).build());
    reporter.status(entity);
    notifyListeners(entity, listener -> listener.onNotice(entity));
  }

  public void setAudience(Entity entity, Audience audience) {
    if (!audience.equals(entity.script.state().getAudience())) {
      amend(entity, entity.script.state().toBuilder().setAudience(audience).build());
      if (entity.concealment.onChange(entity)) {
        republish(entity);
      }
    }
  }

  /** Hides it from everyone, or stops doing so. Call it before {@link #add} to leave no glimpse. */
  public void setVeiled(Entity entity, boolean veiled) {
    if (entity.concealment.setVeiled(veiled) && byOid.get(entity.oid()) == entity) {
      republish(entity);
    }
  }

  /**
   * Runs the action once the controller holds the script state as it is now, which may be at once.
   */
  public void whenConfirmed(Entity entity, Runnable action) {
    entity.script.defer(action);
    if (entity.departure.sealed) {
      confirmAll(entity);
    } else if (!entity.script.isConfirmed()) {
      reporter.urgentStatus(entity);
    } else {
      entity.script.runDue();
    }
  }

  /** The controller has seen the notices up to this number. */
  public void confirm(Entity entity, long noticesSeen) {
    entity.notices.confirmThrough(noticesSeen);
    publishEvents(entity, noticesSeen);
    if (entity.script.confirmThrough(noticesSeen)) {
      show(entity, entity.script.confirmed());
    }
    entity.script.runDue();
  }

  /** For an entity whose present script state no failover can undo. */
  public void confirmAll(Entity entity) {
    entity.script.noteSent();
    publishEvents(entity, entity.lastNotice);
    if (entity.script.confirmThrough(entity.script.number())) {
      show(entity, entity.script.confirmed());
    }
    entity.script.runDue();
  }

  /**
   * Tells the entity's own client now, and its onlookers once its controller has the changes of the
   * step. Each gets the event after the properties that it has now, and before any later ones.
   */
  public void emit(Entity entity, Extension event) {
    Notice.Builder notice = Notice.newBuilder();
    if (entity.isPlayer()) {
      notice.setEvent(entity.events.toNotice(event, entity.script.state()));
    }
    tell(entity, notice);
    entity.events.add(entity.lastNotice, event, entity.script.state());
    if (entity.departure.sealed) {
      confirmAll(entity);
    }
  }

  private void publishEvents(Entity entity, long confirmedNumber) {
    for (PendingEvents.Event event = entity.events.takeThrough(confirmedNumber);
        event != null;
        event = entity.events.takeThrough(confirmedNumber)) {
      // Even if it is frozen, since its next owner shows only the state after the last event.
      publishProperties(entity, event.scriptState());
      Emission.Builder emission =
          Emission.newBuilder().setEvent(event.extension()).setPublishedMs(clock.nowMs());
      if (entity.concealment.published().getRestricted()) {
        emission.setAudience(entity.concealment.published());
      }
      blocks.emit(entity, emission.build());
      if (entity.concealment.onEvents(entity)) {
        republish(entity);
      }
      if (entity.events.isEmpty() && !borders.isWellInside(entity)) {
        // Otherwise its next owner's changes could overtake the event.
        blocks.publishChanges();
      }
    }
  }

  private void show(Entity entity, ScriptState scriptState) {
    if (!entity.control.frozen) {
      publishProperties(entity, scriptState);
    }
  }

  private void publishProperties(Entity entity, ScriptState scriptState) {
    boolean audienceChanges = entity.concealment.follow(entity, scriptState.getAudience());
    boolean propertiesChange = !ScriptStates.lookAlike(entity.body.shownState, scriptState);
    entity.body.shownState = scriptState;
    if (propertiesChange) {
      entity.body.shown = entity.withPublicProperties(scriptState);
    }
    if (audienceChanges || propertiesChange) {
      republish(entity);
    }
  }

  private void republish(Entity entity) {
    entity.body.version++;
    blocks.list(entity);
  }

  /** Tells its controller how it stands, without waiting for the tick. */
  public void report(Entity entity) {
    reporter.urgentStatus(entity);
  }

  /** Answers a command, a message or a line, unless the session that sent it has ended. */
  public void answer(Entity asker, Notice.Builder notice) {
    Entity entity = running(asker.oid());
    if (entity == null || entity.epoch.getSession() != asker.epoch.getSession()) {
      return;
    }
    if (!entity.notices.areFewerThan(Integer.MAX_VALUE, MAX_NOTICE_BYTES)) {
      String excuse = "Too many answers at once";
      if (notice.hasReply()) {
        notice.getReplyBuilder().setOk(false).setText(excuse);
      } else if (notice.hasChatVerdict()) {
        // A verdict without an outcome is small, and its line may have been published.
        if (notice.getChatVerdict().getOutcomeCase() != ChatVerdict.OutcomeCase.OUTCOME_NOT_SET) {
          notice
              .getChatVerdictBuilder()
              .getRefusalBuilder()
              .setReason(Reason.TOO_FAST)
              .setText(excuse);
        }
      } else {
        notice.getExtensionBuilder().clearFields().setError(excuse);
      }
    }
    tell(entity, notice);
  }

  public void tell(Entity entity, Notice.Builder notice) {
    entity.notices.add(notice.setNumber(++entity.lastNotice).build());
    reporter.urgentStatus(entity);
    notifyListeners(entity, listener -> listener.onNotice(entity));
  }

  /**
   * Returns what publishes a line, given its text and flags. It is heard where the speaker is now,
   * wherever it is by then.
   */
  public Consumer<Chat.Builder> prepareToSay(Entity speaker) {
    BlockKey block = speaker.body.block;
    Point at = speaker.positionAt(clock.nowMs());
    Speech.Builder speech = Speech.newBuilder().setX(at.x()).setZ(at.z());
    if (speaker.script.state().getAudience().getRestricted()) {
      speech.setAudience(speaker.script.state().getAudience());
    }
    return chat -> {
      chat.setSender(speaker.oid())
          .setSenderName(speaker.appearance.getName())
          .setChannel(1)
          .setFromMob(!speaker.isPlayer())
          .setText(OneLine.of(chat.getText()));
      blocks.say(speaker.oid(), block, speech.setChat(chat).setSaidMs(clock.nowMs()).build());
    };
  }

  /** Files an entity under the block that it has walked into. Returns true if that is a new one. */
  public boolean refile(Entity entity, long nowMs) {
    BlockKey from = entity.body.block;
    BlockKey block = entity.blockAt(nowMs);
    boolean isNew = !block.equals(from);
    if (isNew) {
      blocks.delist(entity, block);
      entity.body.block = block;
      entity.body.version++;
      blocks.list(entity);
    }
    Motion leg = entity.body.trajectory().legAt(nowMs);
    refileBy(
        entity,
        Longs.min(
            block.lastHeldMs(leg), leg.lastInWorldMs(), entity.body.trajectory().legEndMs(nowMs)));
    notifyListeners(entity, listener -> listener.onMoved(entity, from));
    return isNew;
  }

  /** Those that may have left their blocks. None is given again until it is refiled or moved. */
  public List<Entity> takeDueForRefiling(long nowMs) {
    List<Entity> due = refileQueue.takeDue(nowMs);
    due.forEach(entity -> entity.body.refileDueMs = DeadlineQueue.NEVER);
    return due;
  }

  private void refileBy(Entity entity, long dueMs) {
    // Most moves end here, without a look into the queue.
    if (dueMs < entity.body.refileDueMs) {
      entity.body.refileDueMs = dueMs;
      refileQueue.offer(entity, dueMs);
    }
  }

  /** A hook or a save may finish with a copy that has gone, which listeners have forgotten. */
  private void notifyListeners(Entity entity, Consumer<EntityListener> event) {
    if (byOid.get(entity.oid()) == entity) {
      listeners.forEach(event);
    }
  }

  /** True if it should be handed off. Only a live controller can give it a new owner. */
  public boolean isAbroad(Entity entity) {
    return !entity.control.frozen
        && !entity.departure.leaving
        && !entity.isBusy()
        && !entity.hasUnfollowedTurn()
        && belongsElsewhere(entity);
  }

  public boolean belongsElsewhere(Entity entity) {
    return entity.control.orphanedMs == null && borders.belongsElsewhere(entity);
  }
}
