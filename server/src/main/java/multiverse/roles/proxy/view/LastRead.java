package multiverse.roles.proxy.view;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;

/**
 * What the last viewer got from a {@link MotionLog}. In a crowd the next one is as far behind and
 * sees the same entities, so it gets the same bytes without a look at each change.
 */
final class LastRead {
  final ByteBuf records = Unpooled.buffer(0);
  private final HandleSet listed = new HandleSet();
  private final HandleSet seen = new HandleSet();
  private long sinceVersion = -1;

  /** Call it when the log changes. */
  void forget() {
    sinceVersion = -1;
  }

  /** If it returns false, the caller must fill {@link #records} for this viewer. */
  boolean suits(Viewer viewer, ChangeList handles) {
    boolean sameChanges = sinceVersion == viewer.servedVersion;
    if (!sameChanges) {
      sinceVersion = viewer.servedVersion;
      listed.clear();
      for (int i = handles.firstAfter(sinceVersion); i < handles.size(); i++) {
        listed.add(handles.ids.getInt(i));
      }
    }
    return seen.setToCommon(listed, viewer.inView) && sameChanges;
  }
}
