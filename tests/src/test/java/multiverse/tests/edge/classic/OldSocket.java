package multiverse.tests.edge.classic;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import multiverse.tests.harness.Run;

/** Multiverse 1.5's frames, written out here so that the server's codec does not check itself. */
final class OldSocket implements AutoCloseable {
  private final Socket socket;
  private final DataInputStream in;

  OldSocket(int port) throws IOException {
    socket = new Socket("127.0.0.1", port);
    socket.setSoTimeout((int) Run.PATIENCE.toMillis());
    in = new DataInputStream(socket.getInputStream());
  }

  /** Each field is written by its type. Text and byte arrays get their length first. */
  void send(Object... fields) throws IOException {
    socket.getOutputStream().write(encode((Object) encode(fields)));
  }

  ByteBuffer receive() throws IOException {
    return ByteBuffer.wrap(in.readNBytes(in.readInt()));
  }

  ByteBuffer ask(Object... fields) throws IOException {
    send(fields);
    return receive();
  }

  boolean hasEnded() throws IOException {
    return in.read() < 0;
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  static String text(ByteBuffer frame) {
    return new String(blob(frame), StandardCharsets.UTF_8);
  }

  /** Values come with their type, as in "L 42". */
  static Map<String, String> textMap(ByteBuffer frame) {
    Map<String, String> map = new HashMap<>();
    for (int left = frame.getInt(); left > 0; left--) {
      map.put(text(frame), text(frame) + " " + text(frame));
    }
    return map;
  }

  static Map<String, Object> binaryMap(ByteBuffer frame) {
    Map<String, Object> map = new HashMap<>();
    for (int left = frame.getInt(); left > 0; left--) {
      map.put(
          text(frame),
          switch (frame.get()) {
            case 1 -> text(frame);
            case 3 -> frame.getInt();
            case 23 -> blob(frame);
            default -> throw new AssertionError("a tag that the bots do not expect");
          });
    }
    return map;
  }

  private static byte[] blob(ByteBuffer frame) {
    byte[] bytes = new byte[frame.getInt()];
    frame.get(bytes);
    return bytes;
  }

  private static byte[] encode(Object... fields) {
    ByteArrayDataOutput out = ByteStreams.newDataOutput();
    for (Object field : fields) {
      if (field instanceof Byte value) {
        out.writeByte(value);
      } else if (field instanceof Integer value) {
        out.writeInt(value);
      } else if (field instanceof Long value) {
        out.writeLong(value);
      } else if (field instanceof Float value) {
        out.writeFloat(value);
      } else {
        byte[] bytes =
            field instanceof String text ? text.getBytes(StandardCharsets.UTF_8) : (byte[]) field;
        out.writeInt(bytes.length);
        out.write(bytes);
      }
    }
    return out.toByteArray();
  }
}
