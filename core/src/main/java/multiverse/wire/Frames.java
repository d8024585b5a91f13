package multiverse.wire;

import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.MessageLite;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.io.IOException;
import java.util.List;

/** A frame is a varint length, then that many bytes: a varint type number and the payload. */
public final class Frames {
  public static final int PROTOCOL_VERSION = 1;

  /** The longest frame that a client may send. */
  public static final int MAX_CLIENT_FRAME_BYTES = 16 * 1024;

  /** The longest frame that a client must accept. */
  public static final int MAX_SERVER_FRAME_BYTES = 4 * 1024 * 1024;

  /** Room for any length and type. */
  public static final int MAX_HEADER_BYTES = 6;

  private static final int MAX_LENGTH_BYTES = 4;

  /** Takes frames. The payload is valid during the call only. */
  @FunctionalInterface
  public interface Receiver {
    void onFrame(int typeNumber, ByteBuf payload, int frameBytes);
  }

  private Frames() {}

  public static void writeHeader(ByteBuf out, MessageType type, int payloadBytes) {
    Varint.write(
        out, (long) CodedOutputStream.computeUInt32SizeNoTag(type.number()) + payloadBytes);
    Varint.write(out, type.number());
  }

  public static void write(ByteBuf out, MessageLite message) {
    writeHeader(out, MessageType.of(message), message.getSerializedSize());
    out.writeBytes(message.toByteArray());
  }

  public static ByteBuf encode(ByteBufAllocator allocator, MessageLite message) {
    ByteBuf out = allocator.ioBuffer(MAX_HEADER_BYTES + message.getSerializedSize());
    write(out, message);
    return out;
  }

  /** The most that their frames can take. */
  public static int maxBytes(List<MessageLite> messages) {
    int bytes = 0;
    for (int i = 0; i < messages.size(); i++) {
      bytes += MAX_HEADER_BYTES + messages.get(i).getSerializedSize();
    }
    return bytes;
  }

  public static byte[] toBytes(MessageLite message) {
    int type = MessageType.of(message).number();
    int length = CodedOutputStream.computeUInt32SizeNoTag(type) + message.getSerializedSize();
    byte[] frame = new byte[CodedOutputStream.computeUInt32SizeNoTag(length) + length];
    CodedOutputStream out = CodedOutputStream.newInstance(frame);
    try {
      out.writeUInt32NoTag(length);
      out.writeUInt32NoTag(type);
      message.writeTo(out);
    } catch (IOException e) {
      throw new IllegalStateException("the array has the frame's size", e);
    }
    return frame;
  }

  /**
   * Passes on the next frame and returns true, or consumes nothing if it has not all arrived. The
   * receiver must not add to the buffer.
   */
  public static boolean read(ByteBuf in, int maxFrameBytes, Receiver receiver) {
    int start = in.readerIndex();
    int length = 0;
    int lengthBytes = 0;
    byte next;
    do {
      if (lengthBytes == MAX_LENGTH_BYTES) {
        throw new WireException("a frame is longer than the limit of " + maxFrameBytes + " bytes");
      }
      if (lengthBytes == in.readableBytes()) {
        return false;
      }
      next = in.getByte(start + lengthBytes);
      length |= (next & 0x7f) << (7 * lengthBytes++);
    } while (next < 0);
    if (length == 0 || length > maxFrameBytes) {
      throw new WireException(
          "a frame of " + length + " bytes: the limit is 1 to " + maxFrameBytes);
    }
    if (in.readableBytes() < lengthBytes + length) {
      return false;
    }
    // The buffer is narrowed to the frame, since bots skip half a million of them a second, and a
    // slice for each would be most of their garbage.
    int frameEnd = start + lengthBytes + length;
    int end = in.writerIndex();
    in.setIndex(start + lengthBytes, frameEnd);
    try {
      receiver.onFrame((int) Varint.read(in), in, lengthBytes + length);
    } finally {
      in.setIndex(frameEnd, end);
    }
    return true;
  }
}
