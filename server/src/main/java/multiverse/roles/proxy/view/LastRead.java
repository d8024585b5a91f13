package multiverse.roles.proxy.view;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.BitSet;

/**
 * What the last viewer got from a {@link MotionLog}. In a crowd the next one is as far behind and
 * sees the same entities, so it gets the same bytes without a look at each change.
 */
final class LastRead {
  final ByteBuf records = Unpooled.buffer(0);
  private final BitSet listed = new BitSet(0);
  private BitSet seen = new BitSet(0);
  private BitSet seenByNext = new BitSet(0);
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
        if (handles.ids.getInt(i) != MotionLog.REPLACED) {
          listed.set(handles.ids.getInt(i));
        }
      }
    }
    BitSet next = seenByNext;
    next.clear();
    next.or(listed);
    next.and(viewer.inView);
    seenByNext = seen;
    seen = next;
    return sameChanges && seen.equals(seenByNext);
  }
}
