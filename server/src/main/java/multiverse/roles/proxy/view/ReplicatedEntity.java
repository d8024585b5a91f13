package multiverse.roles.proxy.view;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import multiverse.cluster.messages.BlockKey;
import multiverse.cluster.messages.Emission;
import multiverse.cluster.messages.Placement;
import multiverse.cluster.messages.Placements;
import multiverse.protocol.Appearance;
import multiverse.protocol.Audience;
import multiverse.protocol.Datum;
import multiverse.protocol.PropertyChange;
import multiverse.wire.Audiences;
import multiverse.wire.Frames;
import multiverse.wire.PerceptionRecords;
import org.jspecify.annotations.Nullable;

/** An entity that a shard knows of. */
final class ReplicatedEntity extends Mover {
  private static final int USUAL_TRAJECTORY_BYTES = 32;

  final int handle;
  final boolean landmark;
  Appearance appearance;
  Audience audience = Audiences.EVERYONE;

  /** The version at which it got its trajectory. */
  long movedVersion;

  /** The version of its entry in its block's {@link MotionLog}. */
  long listedVersion;

  /** When it last appeared, was revealed or was teleported, and how it looked then. */
  long arrivedVersion;

  private Appearance arrivedAs;

  private long lastEventVersion;

  /** Its handle stays taken until every viewer has been told. */
  boolean vanished;

  /** Its own client, if this shard has it. */
  @Nullable Viewer viewer;

  SceneBlock block;
  int indexInBlock;
  int indexInCells;

  /** The version at which it last changed blocks or was teleported. */
  long filedVersion;

  // Where it was last located.
  double x;
  double z;

  /** How far new trajectories have displaced it since its block's index was built. */
  double jumpedM;

  /** Those that some viewer may not have had, oldest first. */
  final List<Update> updates = new ArrayList<>(0);

  /** How far the viewer that is being served has read {@link #updates}. */
  long readInFlush = -1;

  long readVersion;

  // Records that many viewers need, encoded once.
  private byte @Nullable [] enter;
  private byte[] wholeTrajectory = new byte[USUAL_TRAJECTORY_BYTES];
  private int wholeTrajectoryBytes;
  private long wholeTrajectoryVersion = -1;

  ReplicatedEntity(
      int handle, Appearance appearance, Placement placement, SceneBlocks blocks, long nowMs) {
    this.handle = handle;
    this.appearance = appearance;
    arrivedAs = appearance;
    landmark = appearance.getPerceptionRadiusM() > 0;
    follow(placement.getInstance(), Placements.trajectory(placement));
    locate(nowMs);
    block = blocks.get(blockKey());
  }

  boolean isVisibleTo(Viewer viewer) {
    return !audience.getRestricted() || Audiences.admits(audience, appearance.getOid(), viewer.oid);
  }

  void locate(long nowMs) {
    x = xAt(nowMs);
    z = zAt(nowMs);
  }

  /** The block of the place where it was last located. */
  BlockKey blockKey() {
    return landmark ? BlockKey.landmarks(instance) : BlockKey.at(instance, x, z);
  }

  double distanceSquared(double fromX, double fromZ, long nowMs) {
    double dx = xAt(nowMs) - fromX;
    double dz = zAt(nowMs) - fromZ;
    return dx * dx + dz * dz;
  }

  /** The change replaces those that it makes pointless, as far back as the last event. */
  Update changeProperties(Appearance next, Map<String, Datum> changes, long version) {
    appearance = next;
    enter = null;
    for (int i = updates.size() - 1; i >= 0 && !updates.get(i).isEvent(); i--) {
      if (changes.keySet().containsAll(updates.get(i).names())) {
        Update replaced = updates.remove(i);
        replaced.log().noteReplaced(replaced);
      }
    }
    byte[] frame =
        Frames.toBytes(
            PropertyChange.newBuilder().setOid(next.getOid()).putAllValues(changes).build());
    return add(
        new Update(
            version, block.updates, frame, Set.of(changes.keySet().toArray(String[]::new)), 0));
  }

  void noteRefiling(long version) {
    filedVersion = version;
    updates.forEach(update -> update.log().noteRefiling(update, version));
  }

  void noteArrival(long version) {
    arrivedVersion = version;
    arrivedAs = appearance;
  }

  /** True if it has arrived since that version, and has had an event already. */
  boolean arrivedWithEventsAfter(long version) {
    return arrivedVersion > version && lastEventVersion > arrivedVersion;
  }

  void writeEnterAsArrived(ByteBuf out) {
    PerceptionRecords.writeEnter(out, handle, arrivedAs);
  }

  Update addEvent(Emission emission, long version) {
    lastEventVersion = version;
    byte[] frame = Frames.toBytes(emission.getEvent());
    return add(new Update(version, block.updates, frame, Set.of(), emission.getPublishedMs()));
  }

  private Update add(Update update) {
    updates.add(update);
    return update;
  }

  /** The index of the first update after that version, or their count. */
  int firstUpdateAfter(long version) {
    int low = 0;
    int high = updates.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (updates.get(middle).version() <= version) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  void writeEnter(ByteBuf out) {
    if (enter == null) {
      int start = out.writerIndex();
      PerceptionRecords.writeEnter(out, handle, appearance);
      enter = ByteBufUtil.getBytes(out, start, out.writerIndex() - start);
    } else {
      out.writeBytes(enter);
    }
  }

  void writeTrajectory(ByteBuf out) {
    if (wholeTrajectoryVersion != movedVersion) {
      int start = out.writerIndex();
      PerceptionRecords.writeTrajectory(out, handle, trajectory());
      wholeTrajectoryBytes = out.writerIndex() - start;
      if (wholeTrajectoryBytes > wholeTrajectory.length) {
        wholeTrajectory = new byte[wholeTrajectoryBytes];
      }
      out.getBytes(start, wholeTrajectory, 0, wholeTrajectoryBytes);
      wholeTrajectoryVersion = movedVersion;
    } else {
      out.writeBytes(wholeTrajectory, 0, wholeTrajectoryBytes);
    }
  }
}
