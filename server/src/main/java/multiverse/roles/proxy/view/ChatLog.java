package multiverse.roles.proxy.view;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import multiverse.cluster.messages.Speech;
import multiverse.geometry.Point;
import multiverse.wire.Frames;

/** The lines that some viewer has yet to hear, as frames end to end: a run of them is one copy. */
public final class ChatLog {
  /** How far two processes' clocks may differ. */
  private static final long CLOCK_SKEW_MS = 10;

  private record Line(long round, long saidMs, long instance, double x, double z, int bytes) {}

  private final List<Line> lines = new ArrayList<>();
  private ByteBuf frames = Unpooled.buffer();

  /** The start and end of each selected run of {@link #frames}. */
  private final IntArrayList runs = new IntArrayList();

  private int selectedBytes;

  ChatLog() {}

  /** The size of the lines that the last viewer was given. */
  public int selectedBytes() {
    return selectedBytes;
  }

  public void writeSelected(ByteBuf out) {
    for (int i = 0; i < runs.size(); i += 2) {
      out.writeBytes(frames.array(), runs.getInt(i), runs.getInt(i + 1) - runs.getInt(i));
    }
  }

  void add(long round, long instance, Speech speech) {
    int start = frames.writerIndex();
    Frames.write(frames, speech.getChat());
    lines.add(
        new Line(
            round,
            speech.getSaidMs(),
            instance,
            speech.getX(),
            speech.getZ(),
            frames.writerIndex() - start));
  }

  /** Selects the lines in range that the viewer has not had, and returns how many. */
  int select(Viewer viewer, long nowMs, double rangeM) {
    runs.clear();
    selectedBytes = 0;
    int first = lines.size();
    int offset = frames.writerIndex();
    while (first > 0 && lines.get(first - 1).round > viewer.heardRound) {
      offset -= lines.get(--first).bytes;
    }
    if (first == lines.size()) {
      return 0;
    }
    Point at = viewer.trajectory.positionAt(nowMs);
    int count = 0;
    for (int i = first; i < lines.size(); i++) {
      Line line = lines.get(i);
      double dx = line.x - at.x();
      double dz = line.z - at.z();
      // A shard that lags has older lines, which a resumed client has heard through another.
      if (line.saidMs >= viewer.joinedMs - CLOCK_SKEW_MS
          && line.instance == viewer.instance
          && dx * dx + dz * dz <= rangeM * rangeM) {
        selectBytes(offset, offset + line.bytes);
        count++;
      }
      offset += line.bytes;
    }
    return count;
  }

  void dropThrough(long round) {
    int count = 0;
    int bytes = 0;
    while (count < lines.size() && lines.get(count).round <= round) {
      bytes += lines.get(count++).bytes;
    }
    if (count > 0) {
      lines.subList(0, count).clear();
      frames = frames.copy(bytes, frames.writerIndex() - bytes);
    }
  }

  private void selectBytes(int start, int end) {
    selectedBytes += end - start;
    if (!runs.isEmpty() && runs.topInt() == start) {
      runs.popInt();
    } else {
      runs.add(start);
    }
    runs.add(end);
  }
}
