package multiverse.world;

import it.unimi.dsi.fastutil.longs.Long2ObjectLinkedOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.geometry.Trajectory;
import multiverse.messages.BlockKey;
import multiverse.messages.Dossier;
import multiverse.messages.Notice;
import multiverse.messages.Placements;
import multiverse.messages.Speech;
import multiverse.protocol.Appearance;
import multiverse.protocol.Chat;
import multiverse.protocol.Correction;
import multiverse.text.OneLine;
import multiverse.time.Clock;
import org.jspecify.annotations.Nullable;

/** The entities that are here, and every change to them that others must hear of. */
final class Population {
  /** Unconfirmed notices travel in one message on the bus. */
  private static final int MAX_NOTICE_BYTES = 250_000;

  private final Clock clock;
  private final BlockPublisher blocks;
  private final Reporter reporter;
  private final Long2ObjectMap<Entity> byOid = new Long2ObjectLinkedOpenHashMap<>();
  private final Predicate<BlockKey> belongsElsewhere;

  Population(
      Clock clock, BlockPublisher blocks, Reporter reporter, Predicate<BlockKey> belongsElsewhere) {
    this.clock = clock;
    this.blocks = blocks;
    this.reporter = reporter;
    this.belongsElsewhere = belongsElsewhere;
  }

  @Nullable Entity get(long oid) {
    return byOid.get(oid);
  }

  /** Null unless it is here, and not frozen. */
  @Nullable Entity running(long oid) {
    Entity entity = byOid.get(oid);
    return entity == null || entity.frozen ? null : entity;
  }

  /** Those filed in the blocks that a square touches, and the instance's landmarks. */
  Stream<Entity> filedNear(long instance, Point centre, double reachM) {
    List<BlockKey> near = new ArrayList<>(List.of(BlockKey.landmarks(instance)));
    for (int x = BlockKey.index(centre.x() - reachM);
        x <= BlockKey.index(centre.x() + reachM);
        x++) {
      for (int z = BlockKey.index(centre.z() - reachM);
          z <= BlockKey.index(centre.z() + reachM);
          z++) {
        near.add(new BlockKey(instance, x, z));
      }
    }
    return near.stream().flatMap(block -> blocks.listedIn(block).stream());
  }

  Collection<Entity> all() {
    return byOid.values();
  }

  /** Replaces any earlier copy, without onlookers seeing a leave. */
  void add(Entity entity) {
    entity.block = entity.blockAt(clock.nowMs());
    Entity earlier = byOid.get(entity.oid());
    if (earlier != null) {
      remove(earlier, entity.block);
    }
    byOid.put(entity.oid(), entity);
    blocks.list(entity);
  }

  void remove(Entity entity, @Nullable BlockKey destination) {
    byOid.remove(entity.oid());
    entity.statusDue = false;
    blocks.delist(entity, destination);
  }

  void move(Entity entity, Trajectory trajectory) {
    entity.trajectory = trajectory;
    entity.placement = Placements.of(entity.placement.getInstance(), trajectory);
    entity.version++;
    if (entity.trail != null) {
      entity.trail.add(trajectory, entity.placement.getInstance());
    }
    if (!refile(entity, clock.nowMs())) {
      blocks.change(entity);
    }
  }

  /** Moves an entity against its client's will, and tells the client. */
  void correct(Entity entity, Motion motion, String cause) {
    move(entity, motion);
    entity.correction++;
    tell(
        entity,
        Notice.newBuilder()
            .setCorrection(
                Correction.newBuilder()
                    .setMotion(motion.toWire())
                    .setNumber(entity.correction)
                    .setInstance(entity.placement.getInstance())
                    .setCause(cause)));
  }

  void teleport(Entity entity, long instance, Point to) {
    long nowMs = clock.nowMs();
    entity.placement = Placements.of(instance, entity.trajectory);
    entity.allowance.onTeleport();
    correct(entity, Motion.standing(to, entity.trajectory.legAt(nowMs).yawRadians(), nowMs), "");
  }

  /** Changes the dossier, and has it sent to the controller. Others wait for {@link #confirm}. */
  void amend(Entity entity, Dossier dossier) {
    entity.dossier = dossier;
    entity.notices.withdraw(entity.dossierNotice);
    entity.dossierNotice = ++entity.lastNotice;
    entity.notices.add(Notice.newBuilder().setNumber(entity.dossierNotice).build());
    reporter.status(entity);
  }

  /** Runs the action once the controller holds the dossier as it is now, which may be at once. */
  void whenConfirmed(Entity entity, Runnable action) {
    entity.confirmations.defer(entity.dossierNotice, action);
    if (entity.sealed) {
      confirmAll(entity);
    } else if (entity.dossierNotice > entity.confirmations.number()) {
      reporter.urgentStatus(entity);
    } else {
      entity.confirmations.runDue();
    }
  }

  /** The controller has seen the notices up to this number. */
  void confirm(Entity entity, long noticesSeen) {
    entity.notices.confirmThrough(noticesSeen);
    if (entity.confirmations.confirmThrough(noticesSeen)) {
      show(entity);
    }
    entity.confirmations.runDue();
  }

  /** For an entity whose present dossier no failover can undo. */
  void confirmAll(Entity entity) {
    entity.confirmations.noteSent(entity.dossierNotice, entity.dossier);
    if (entity.confirmations.confirmThrough(entity.dossierNotice)) {
      show(entity);
    }
    entity.confirmations.runDue();
  }

  private void show(Entity entity) {
    Appearance shown = entity.withPublicProperties();
    if (!entity.frozen && !shown.equals(entity.shown)) {
      entity.shown = shown;
      entity.version++;
      blocks.list(entity);
    }
  }

  /** Tells its controller how it stands, without waiting for the tick. */
  void report(Entity entity) {
    reporter.urgentStatus(entity);
  }

  /** Answers a command or a message, unless the session that sent it has ended. */
  void answer(Entity asker, Notice.Builder notice) {
    Entity entity = running(asker.oid());
    if (entity == null || entity.epoch.getSession() != asker.epoch.getSession()) {
      return;
    }
    if (!entity.notices.areFewerThan(Integer.MAX_VALUE, MAX_NOTICE_BYTES)) {
      String excuse = "Too many answers at once";
      if (notice.hasReply()) {
        notice.getReplyBuilder().setOk(false).setText(excuse);
      } else {
        notice.getExtensionBuilder().clearFields().setError(excuse);
      }
    }
    tell(entity, notice);
  }

  void tell(Entity entity, Notice.Builder notice) {
    entity.notices.add(notice.setNumber(++entity.lastNotice).build());
    reporter.urgentStatus(entity);
  }

  /**
   * Returns what publishes the line. It is heard where the speaker is now, wherever it is by then.
   */
  Runnable prepareToSay(Entity speaker, String text, boolean scripted) {
    BlockKey block = speaker.block;
    Point at = speaker.trajectory.positionAt(clock.nowMs());
    Chat.Builder chat =
        Chat.newBuilder()
            .setSender(speaker.oid())
            .setSenderName(speaker.appearance.getName())
            .setChannel(1)
            .setScripted(scripted)
            .setFromMob(!speaker.isPlayer())
            .setText(OneLine.of(text));
    Speech.Builder speech = Speech.newBuilder().setChat(chat).setX(at.x()).setZ(at.z());
    return () -> blocks.say(speaker.oid(), block, speech.setSaidMs(clock.nowMs()).build());
  }

  /** Files an entity under the block that it has walked into. Returns true if that is a new one. */
  boolean refile(Entity entity, long nowMs) {
    BlockKey block = entity.blockAt(nowMs);
    if (block.equals(entity.block)) {
      Motion leg = entity.trajectory.legAt(nowMs);
      double marginS =
          block.marginM(leg.xAt(nowMs), leg.zAt(nowMs)) / entity.trajectory.speedMPerS();
      entity.refileDueMs = Math.min((long) (nowMs + marginS * 1000), leg.lastInWorldMs());
      return false;
    }
    entity.refileDueMs = nowMs;
    blocks.delist(entity, block);
    entity.block = block;
    entity.version++;
    blocks.list(entity);
    return true;
  }

  /** True if it should be handed off. Only a live controller can give it a new owner. */
  boolean isAbroad(Entity entity) {
    return !entity.frozen
        && !entity.leaving
        && !entity.isBusy()
        && !entity.hasUnfollowedTurn()
        && belongsElsewhere(entity);
  }

  boolean belongsElsewhere(Entity entity) {
    return entity.orphanedMs == null && belongsElsewhere.test(entity.block);
  }
}
