package multiverse.roles.proxy.view;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import multiverse.cluster.messages.Speech;
import multiverse.protocol.Audience;
import multiverse.wire.Audiences;
import multiverse.wire.Frames;

/** The lines that some viewer has yet to hear, as frames end to end: a run of them is one copy. */
public final class ChatLog {
  /** The start counts all bytes that the log has ever had. */
  private record Line(
      long version,
      long saidMs,
      double x,
      double z,
      long start,
      long speakerOid,
      Audience audience) {}

  private final List<Line> lines = new ArrayList<>();
  private ByteBuf frames = Unpooled.buffer();
  private long droppedBytes;

  /** The number of the first line. It may overflow, since only differences are used. */
  private int firstNumber;

  /** Indexes into {@link #lines}. A set puts the lines of several blocks back in order. */
  private final BitSet selected = new BitSet();

  private int selectedBytes;

  ChatLog() {}

  /** The size of the lines that the last viewer was given. */
  public int selectedBytes() {
    return selectedBytes;
  }

  public void writeSelected(ByteBuf out) {
    for (int first = selected.nextSetBit(0); first >= 0; ) {
      int end = selected.nextClearBit(first);
      out.writeBytes(frames.array(), offsetOf(first), offsetOf(end) - offsetOf(first));
      first = selected.nextSetBit(end);
    }
  }

  /** Returns the line's number. */
  int add(long version, Speech speech) {
    long start = droppedBytes + frames.writerIndex();
    Frames.write(frames, speech.getChat());
    lines.add(
        new Line(
            version,
            speech.getSaidMs(),
            speech.getX(),
            speech.getZ(),
            start,
            speech.getChat().getSender(),
            speech.getAudience()));
    return firstNumber + lines.size() - 1;
  }

  /** Selects the lines in range of the place that the viewer has not had, and returns how many. */
  int select(Viewer viewer, double x, double z, double rangeM) {
    selected.clear();
    selectedBytes = 0;
    if (lines.isEmpty()) {
      return 0;
    }
    int count = 0;
    boolean hearsAll = viewer.blocked.isEmpty();
    for (SceneBlock block : viewer.usedBlocks()) {
      for (int i = block.lines.firstUnread(viewer.heardVersion); i < block.lines.size(); i++) {
        int index = block.lines.ids.getInt(i) - firstNumber;
        Line line = lines.get(index);
        double dx = line.x - x;
        double dz = line.z - z;
        if (viewer.hadJoinedBy(line.saidMs)
            && dx * dx + dz * dz <= rangeM * rangeM
            && Audiences.admits(line.audience, line.speakerOid, viewer.oid)
            && (hearsAll || !viewer.blocked.contains(line.speakerOid))) {
          selected.set(index);
          selectedBytes += offsetOf(index + 1) - offsetOf(index);
          count++;
        }
      }
    }
    return count;
  }

  void dropThrough(long version) {
    int count = 0;
    while (count < lines.size() && lines.get(count).version <= version) {
      count++;
    }
    if (count > 0) {
      int bytes = offsetOf(count);
      lines.subList(0, count).clear();
      frames = frames.copy(bytes, frames.writerIndex() - bytes);
      firstNumber += count;
      droppedBytes += bytes;
    }
  }

  private int offsetOf(int index) {
    return index == lines.size()
        ? frames.writerIndex()
        : (int) (lines.get(index).start - droppedBytes);
  }
}
