package multiverse.roles.proxy.view;

import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.List;
import multiverse.wire.MessageType;

/** Copies out the property changes and events that a viewer has not had. */
final class UpdateWriter {
  private final Scene scene;
  private final ByteBuf frames;

  /** Those whose updates since their arrival follow the perception. */
  private final List<ReplicatedEntity> arrivals = new ArrayList<>();

  // The flush in progress.
  private long flushNumber;
  private int changeCount;
  private int changeBytes;
  private int eventCount;
  private int eventBytes;

  UpdateWriter(Scene scene, ByteBuf frames) {
    this.scene = scene;
    this.frames = frames;
  }

  /** Writes those that are listed in the block, of the entities in view. */
  void writeListed(SceneBlock block, Viewer viewer) {
    if (block.listedVersion <= viewer.servedVersion) {
      return;
    }
    UpdateLog log = block.updates;
    log.lastIsRead = true;
    Selection seen = scene.selection;
    seen.selectInView(log.handles, viewer);
    for (int at = 0; at < seen.size(); at++) {
      int i = seen.get(at);
      if (log.isRefiledFor(i, viewer)) {
        writeOfRefiled(
            scene.withHandle(log.handles.ids.getInt(i)), viewer, log.handles.versionAt(i));
      } else {
        int start = log.changeStart(i);
        int end = log.endFor(i, viewer);
        frames.writeBytes(log.frames.array(), start, end - start);
        count(log.eventStart(i) - start, end - log.eventStart(i));
      }
    }
    for (int i = block.exits.firstUnread(viewer.servedVersion); i < block.exits.size(); i++) {
      // It must leave the view before it can change unheard.
      viewer.mustScan |=
          !viewer.area.contains(block.exitsTo.get(i))
              && viewer.inView.contains(block.exits.ids.getInt(i));
    }
  }

  /** Has {@link #writeSinceArrivals} write those that the entity has had since it arrived. */
  void addArrival(ReplicatedEntity entity) {
    arrivals.add(entity);
  }

  /** Call it after the perception, which shows where they arrived, or that it is out of sight. */
  void writeSinceArrivals(Viewer viewer) {
    for (ReplicatedEntity entity : arrivals) {
      if (viewer.inView.contains(entity.handle)) {
        writeBetween(entity, viewer, entity.arrivedVersion, scene.version);
      }
    }
    arrivals.clear();
  }

  /** Writes those of one entity, after one version and up to another. */
  void writeBetween(ReplicatedEntity entity, Viewer viewer, long afterVersion, long lastVersion) {
    List<Update> updates = entity.updates;
    for (int i = entity.firstUpdateAfter(afterVersion);
        i < updates.size() && updates.get(i).version() <= lastVersion;
        i++) {
      Update update = updates.get(i);
      if (!update.isEvent() || viewer.getsEvent(entity.appearance.getOid(), update.publishedMs())) {
        frames.writeBytes(update.frame());
        int bytes = update.frame().length;
        count(update.isEvent() ? 0 : bytes, update.isEvent() ? bytes : 0);
      }
    }
  }

  void endFlush(ViewWriter.FrameCounter counter) {
    if (changeCount > 0) {
      counter.count(MessageType.PROPERTY_CHANGE, changeCount, changeBytes);
    }
    if (eventCount > 0) {
      counter.count(MessageType.EXTENSION, eventCount, eventBytes);
    }
    changeCount = changeBytes = eventCount = eventBytes = 0;
    flushNumber++;
  }

  /**
   * Its updates are listed in several blocks, so only its own list has their order. Later ones are
   * left out, since they may have come after a teleport to a block that the viewer does not watch.
   */
  private void writeOfRefiled(ReplicatedEntity entity, Viewer viewer, long lastVersion) {
    boolean isFirst = entity.readInFlush != flushNumber;
    long after = isFirst ? viewer.servedVersion : entity.readVersion;
    long through = lastVersion;
    if (entity.arrivedVersion > viewer.servedVersion && !entity.vanished) {
      // What follows a teleport is for those who see its destination.
      through = Math.min(lastVersion, entity.arrivedVersion);
      if (isFirst) {
        addArrival(entity);
      }
    }
    entity.readInFlush = flushNumber;
    entity.readVersion = Math.max(after, through);
    writeBetween(entity, viewer, after, through);
  }

  /** Takes the sizes of up to two frames. */
  private void count(int bytesOfChange, int bytesOfEvent) {
    changeCount += Integer.signum(bytesOfChange);
    changeBytes += bytesOfChange;
    eventCount += Integer.signum(bytesOfEvent);
    eventBytes += bytesOfEvent;
  }
}
