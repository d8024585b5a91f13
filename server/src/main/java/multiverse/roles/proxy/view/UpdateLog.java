package multiverse.roles.proxy.view;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import it.unimi.dsi.fastutil.longs.LongArrayList;

/**
 * The property changes and events of one block, as frames laid end to end. A flush that read them
 * from their {@link Update}s would spend its time waiting for memory.
 */
final class UpdateLog {
  // The fields of an entry, which lie together in one array.
  private static final int START = 0;
  private static final int FILED_VERSION = 1;
  private static final int EVENT_OID = 2;
  private static final int PUBLISHED_MS = 3;
  private static final int FIELDS = 4;

  /** In place of an event's OID. */
  private static final long CHANGE = -1;

  private static final long REPLACED_CHANGE = -2;

  /** A burst's room is given back down to this. */
  private static final int KEPT_BYTES = 64 * 1024;

  /** Of the entities that have had an update here, or came or left with one. */
  final ChangeList handles = new ChangeList();

  final ByteBuf frames = Unpooled.buffer(0);
  private final LongArrayList entries = new LongArrayList();

  void add(ReplicatedEntity entity, Update update) {
    add(
        update.version(),
        entity.handle,
        entity.filedVersion,
        update.isEvent() ? entity.appearance.getOid() : CHANGE,
        update.publishedMs());
    frames.writeBytes(update.frame());
  }

  /** Lists an entity that comes or leaves with updates that some viewer may not have had. */
  void addRefiling(ReplicatedEntity entity, long version) {
    add(version, entity.handle, Long.MAX_VALUE, CHANGE, 0);
  }

  /** The update's entity has changed blocks or been teleported, at that version. */
  void noteRefiling(Update update, long version) {
    set(update, FILED_VERSION, version);
  }

  /** A later change has made this one pointless. */
  void noteReplaced(Update change) {
    set(change, EVENT_OID, REPLACED_CHANGE);
  }

  /** If so, the entity's updates are listed in several blocks, and only it knows their order. */
  boolean isRefiledFor(int index, Viewer viewer) {
    return get(index, FILED_VERSION) > viewer.servedVersion;
  }

  boolean isEvent(int index) {
    return get(index, EVENT_OID) >= 0;
  }

  boolean isFor(int index, Viewer viewer) {
    return isEvent(index)
        ? viewer.getsEvent(get(index, EVENT_OID), get(index, PUBLISHED_MS))
        : get(index, EVENT_OID) == CHANGE;
  }

  /** Where that entry's frame starts, which is where the one before it ends. */
  int start(int index) {
    return index == handles.size() ? frames.writerIndex() : (int) get(index, START);
  }

  void dropFirst(int count) {
    int bytes = start(count);
    handles.dropFirst(count);
    entries.removeElements(0, count * FIELDS);
    for (int at = START; at < entries.size(); at += FIELDS) {
      entries.set(at, entries.getLong(at) - bytes);
    }
    frames.readerIndex(bytes).discardReadBytes();
    if (frames.capacity() > KEPT_BYTES && !frames.isReadable()) {
      frames.capacity(KEPT_BYTES);
    }
  }

  private void add(long version, int handle, long filedVersion, long eventOid, long publishedMs) {
    handles.add(version, handle);
    entries.add(frames.writerIndex());
    entries.add(filedVersion);
    entries.add(eventOid);
    entries.add(publishedMs);
  }

  private long get(int index, int field) {
    return entries.getLong(index * FIELDS + field);
  }

  private void set(Update update, int field, long value) {
    entries.set((handles.firstAfter(update.version()) - 1) * FIELDS + field, value);
  }
}
