package multiverse.simpleclient.bot;

import com.google.protobuf.WireFormat;
import io.netty.buffer.ByteBuf;
import multiverse.protocol.Extension;
import multiverse.protocol.PropertyChange;

/**
 * Finds whom a frame is about without parsing it, for bots that skip hundreds of frames a second.
 * It is 0 for a frame about nobody, and for a malformed one, which parsing will then refuse.
 */
final class Subjects {
  private static final int TYPE_BITS = 3;
  private static final int OID = varintTag(PropertyChange.OID_FIELD_NUMBER);
  private static final int SUBJECT = varintTag(Extension.SUBJECT_FIELD_NUMBER);

  private Subjects() {}

  static long ofPropertyChange(ByteBuf payload) {
    int at = payload.readerIndex();
    return payload.isReadable() && payload.getByte(at) == OID ? varint(payload, at + 1) : 0;
  }

  /** An event has its type and fields, and then ends with its subject. An answer goes on. */
  static long ofEvent(ByteBuf payload) {
    int end = payload.writerIndex();
    int at = payload.readerIndex();
    while (at < end) {
      int tag = payload.getByte(at++);
      if (tag == SUBJECT) {
        return afterVarint(payload, at) == end ? varint(payload, at) : 0;
      }
      long length = varint(payload, at);
      if (WireFormat.getTagWireType(tag) != WireFormat.WIRETYPE_LENGTH_DELIMITED
          || length < 0
          || length > end - at) {
        return 0;
      }
      at = afterVarint(payload, at) + (int) length;
    }
    return 0;
  }

  private static long varint(ByteBuf in, int from) {
    long value = 0;
    for (int at = from, shift = 0; at < in.writerIndex() && shift < Long.SIZE; shift += 7) {
      byte next = in.getByte(at++);
      value |= (next & 0x7fL) << shift;
      if (next >= 0) {
        return value;
      }
    }
    return 0;
  }

  private static int afterVarint(ByteBuf in, int from) {
    int at = from;
    while (at < in.writerIndex() && in.getByte(at) < 0) {
      at++;
    }
    return at + 1;
  }

  private static int varintTag(int field) {
    return field << TYPE_BITS | WireFormat.WIRETYPE_VARINT;
  }
}
