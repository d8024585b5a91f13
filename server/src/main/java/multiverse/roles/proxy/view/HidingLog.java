package multiverse.roles.proxy.view;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import multiverse.protocol.Audience;
import multiverse.wire.Audiences;

/** The times at which entities were hidden from someone, until every viewer has been served. */
final class HidingLog {
  /**
   * Those outside the audience may have the entity's updates up to a version, and must then lose
   * it, even if it has been revealed again since.
   */
  record Hiding(ReplicatedEntity entity, Audience audience, long version, long arrivedVersion) {
    /** What follows a teleport is for those who see its destination. */
    long lastVersionFor(Viewer viewer) {
      return arrivedVersion > viewer.servedVersion ? arrivedVersion : version;
    }
  }

  private final ChangeList handles = new ChangeList();
  private final List<Hiding> hidings = new ArrayList<>(0);

  void add(ReplicatedEntity entity, Audience audience, long version) {
    handles.add(version, entity.handle);
    hidings.add(new Hiding(entity, audience, version, entity.arrivedVersion));
  }

  boolean hasNewsFor(Viewer viewer) {
    return !hidings.isEmpty() && handles.versionAt(hidings.size() - 1) > viewer.servedVersion;
  }

  /** Visits those that take an entity out of the viewer's view, oldest first. */
  void forEachAffecting(Viewer viewer, Consumer<Hiding> visitor) {
    for (int i = handles.firstUnread(viewer.servedVersion); i < handles.size(); i++) {
      if (viewer.inView.contains(handles.ids.getInt(i))) {
        Hiding hiding = hidings.get(i);
        if (!Audiences.admits(hiding.audience, hiding.entity.appearance.getOid(), viewer.oid)) {
          visitor.accept(hiding);
        }
      }
    }
  }

  void dropThrough(long version) {
    int count = handles.firstAfter(version);
    handles.dropFirst(count);
    hidings.subList(0, count).clear();
  }
}
