package multiverse.roles.proxy.view;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import multiverse.geometry.Trajectory;
import multiverse.wire.PerceptionRecords;
import org.jspecify.annotations.Nullable;

/**
 * The latest change of motion of each entity in one block, encoded end to end. A viewer that sees
 * many of them in a row gets them in one copy.
 */
final class MotionLog {
  /** The base version of an entry that a later one has replaced. */
  private static final long REPLACED = Long.MAX_VALUE;

  /** The base version of an entry that has no bytes, and only names its entity. */
  private static final long NO_BYTES = REPLACED - 1;

  /** Fewer changes are looked at one by one sooner than two sets of handles are compared. */
  private static final int MIN_CHANGES_TO_SHARE = 12;

  /** Those with a smaller view are not in a crowd, and seldom see the same as their neighbour. */
  private static final int MIN_VIEW_TO_SHARE = 256;

  private final ChangeList handles = new ChangeList();

  /** For each entry, the version that a viewer must have had for its bytes to mean anything. */
  private final LongArrayList baseVersions = new LongArrayList();

  /** Where each entry's bytes start, and where the last one's end. */
  private final IntArrayList starts = IntArrayList.of(0);

  private final ByteBuf records = Unpooled.buffer(0);
  private @Nullable LastRead lastRead;

  /** Call it before the entity takes on the new trajectory. */
  void addChange(ReplicatedEntity entity, Trajectory next, long version) {
    PerceptionRecords.writeChange(records, entity.handle, entity.trajectory(), next);
    add(entity, version, entity.movedVersion);
  }

  /** Lists an entity that has come from another block, where a viewer may not look any more. */
  void addArrival(ReplicatedEntity entity, long version) {
    add(entity, version, NO_BYTES);
  }

  void remove(ReplicatedEntity entity) {
    if (lastRead != null) {
      lastRead.forget();
    }
    int index = handles.firstAfter(entity.listedVersion) - 1;
    if (index >= 0 && handles.versionAt(index) == entity.listedVersion) {
      baseVersions.set(index, REPLACED);
    }
  }

  /** It is the largest long if the viewer has had all that it sees. */
  long oldestVersionFor(Viewer viewer) {
    int index = handles.firstUnreadInView(viewer);
    return index == handles.size() ? Long.MAX_VALUE : handles.versionAt(index);
  }

  /** Writes what the viewer has not had of the entities in its view. */
  void write(Viewer viewer, Scene scene, ByteBuf out) {
    int sharedFrom = handles.size() - MIN_CHANGES_TO_SHARE;
    if (sharedFrom < 0
        || viewer.inView.size() < MIN_VIEW_TO_SHARE
        || handles.versionAt(sharedFrom) <= viewer.servedVersion) {
      writeEach(viewer, scene, out);
      return;
    }
    if (lastRead == null) {
      lastRead = new LastRead();
    }
    if (!lastRead.suits(viewer, handles)) {
      writeEach(viewer, scene, lastRead.records.clear());
    }
    out.writeBytes(lastRead.records, 0, lastRead.records.writerIndex());
  }

  private void writeEach(Viewer viewer, Scene scene, ByteBuf out) {
    long since = viewer.servedVersion;
    Selection seen = scene.selection;
    seen.selectInView(handles, viewer);
    int runStart = 0;
    int runEnd = 0;
    for (int at = 0; at < seen.size(); at++) {
      int i = seen.get(at);
      long base = baseVersions.getLong(i);
      if (base <= since) {
        if (i != runEnd) {
          copy(runStart, runEnd, out);
          runStart = i;
        }
        runEnd = i + 1;
      } else if (base != REPLACED) {
        ReplicatedEntity entity = scene.withHandle(handles.ids.getInt(i));
        if (entity.movedVersion > since) {
          entity.writeTrajectory(out);
        }
      }
    }
    copy(runStart, runEnd, out);
  }

  /** Notes the same entities in {@link Viewer#stale}, for a viewer that cannot afford them all. */
  void holdBack(Viewer viewer, Scene scene) {
    for (int i = handles.firstAfter(viewer.servedVersion); i < handles.size(); i++) {
      int handle = handles.ids.getInt(i);
      if (baseVersions.getLong(i) != REPLACED
          && viewer.inView.contains(handle)
          && scene.withHandle(handle).movedVersion > viewer.servedVersion) {
        viewer.stale.add(handle);
      }
    }
  }

  void dropThrough(long version) {
    int count = handles.firstAfter(version);
    int bytes = starts.getInt(count);
    handles.dropFirst(count);
    baseVersions.removeElements(0, count);
    starts.removeElements(0, count);
    for (int i = 0; i < starts.size(); i++) {
      starts.set(i, starts.getInt(i) - bytes);
    }
    records.readerIndex(bytes).discardReadBytes();
  }

  private void add(ReplicatedEntity entity, long version, long baseVersion) {
    remove(entity);
    entity.listedVersion = version;
    handles.add(version, entity.handle);
    baseVersions.add(baseVersion);
    starts.add(records.writerIndex());
  }

  private void copy(int from, int to, ByteBuf out) {
    if (from < to) {
      out.writeBytes(records.array(), starts.getInt(from), starts.getInt(to) - starts.getInt(from));
    }
  }
}
