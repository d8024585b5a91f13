package multiverse.roles.proxy.view;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import it.unimi.dsi.fastutil.longs.LongArrayList;

/**
 * The property changes and events of one block, as frames laid end to end. A flush that read them
 * from their {@link Update}s would spend its time waiting for memory. An entry has a change, an
 * event, or a change and the event that came with it.
 */
final class UpdateLog {
  // The fields of an entry, which lie together in one array.
  private static final int FILED_VERSION = 0;
  private static final int CHANGE_START = 1;
  private static final int EVENT_START = 2;
  private static final int END = 3;
  private static final int OID = 4;
  private static final int PUBLISHED_MS = 5;
  private static final int FIELDS = 6;

  /** A burst's room is given back down to this. */
  private static final int KEPT_BYTES = 64 * 1024;

  /** Of the entities that have had an update here, or came or left with one. */
  final ChangeList handles = new ChangeList();

  final ByteBuf frames = Unpooled.buffer(0);
  private final LongArrayList entries = new LongArrayList();

  /** A viewer may have had the last entry, and would get it again if it grew. */
  boolean lastIsRead;

  void add(ReplicatedEntity entity, Update update) {
    int last = handles.size() - 1;
    if (update.isEvent()
        && last >= 0
        && !lastIsRead
        && handles.ids.getInt(last) == entity.handle
        && handles.versionAt(last) == update.version() - 1
        && get(last, FILED_VERSION) == entity.filedVersion
        && eventStart(last) == end(last)) {
      handles.postponeLast(update.version());
    } else {
      addEmpty(entity, update.version(), entity.filedVersion);
      last++;
    }
    frames.writeBytes(update.frame());
    set(last, END, frames.writerIndex());
    if (update.isEvent()) {
      set(last, PUBLISHED_MS, update.publishedMs());
    } else {
      set(last, EVENT_START, frames.writerIndex());
    }
  }

  /** Lists an entity that comes or leaves with updates that some viewer may not have had. */
  void addRefiling(ReplicatedEntity entity, long version) {
    addEmpty(entity, version, Long.MAX_VALUE);
  }

  /** The update's entity has changed blocks or been teleported, at that version. */
  void noteRefiling(Update update, long version) {
    set(indexOf(update), FILED_VERSION, version);
  }

  /** A later change has made this one pointless. */
  void noteReplaced(Update change) {
    int index = indexOf(change);
    set(index, CHANGE_START, eventStart(index));
  }

  /** It is the largest long if the viewer has had all that it sees. */
  long oldestVersionFor(Viewer viewer) {
    int index = handles.firstUnreadInView(viewer);
    if (index == handles.size()) {
      return Long.MAX_VALUE;
    }
    // An entry with both has the version of its event, which is the next after its change's.
    boolean hasBoth = changeStart(index) < eventStart(index) && eventStart(index) < end(index);
    return handles.versionAt(index) - (hasBoth ? 1 : 0);
  }

  /** If so, the entity's updates are listed in several blocks, and only it knows their order. */
  boolean isRefiledFor(int index, Viewer viewer) {
    return get(index, FILED_VERSION) > viewer.servedVersion;
  }

  int changeStart(int index) {
    return (int) get(index, CHANGE_START);
  }

  /** The change ends there. */
  int eventStart(int index) {
    return (int) get(index, EVENT_START);
  }

  /** Where the entry ends for this viewer, who may not be owed its event. */
  int endFor(int index, Viewer viewer) {
    return viewer.getsEvent(get(index, OID), get(index, PUBLISHED_MS))
        ? end(index)
        : eventStart(index);
  }

  void dropFirst(int count) {
    if (count == 0) {
      return;
    }
    int bytes = end(count - 1);
    handles.dropFirst(count);
    entries.removeElements(0, count * FIELDS);
    for (int index = 0; index < handles.size(); index++) {
      for (int field = CHANGE_START; field <= END; field++) {
        set(index, field, get(index, field) - bytes);
      }
    }
    frames.readerIndex(bytes).discardReadBytes();
    if (frames.capacity() > KEPT_BYTES && !frames.isReadable()) {
      frames.capacity(KEPT_BYTES);
    }
  }

  private void addEmpty(ReplicatedEntity entity, long version, long filedVersion) {
    int index = handles.size();
    handles.add(version, entity.handle);
    lastIsRead = false;
    entries.addElements(entries.size(), new long[FIELDS]);
    set(index, FILED_VERSION, filedVersion);
    set(index, OID, entity.appearance.getOid());
    for (int field = CHANGE_START; field <= END; field++) {
      set(index, field, frames.writerIndex());
    }
  }

  private int indexOf(Update update) {
    return handles.firstAfter(update.version() - 1);
  }

  private int end(int index) {
    return (int) get(index, END);
  }

  private long get(int index, int field) {
    return entries.getLong(index * FIELDS + field);
  }

  private void set(int index, int field, long value) {
    entries.set(index * FIELDS + field, value);
  }
}
