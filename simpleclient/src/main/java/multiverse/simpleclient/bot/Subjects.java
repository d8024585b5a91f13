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
    int start = payload.readerIndex();
    long oid = payload.isReadable() && payload.readByte() == OID ? readVarint(payload) : 0;
    payload.readerIndex(start);
    return oid;
  }

  static long ofEvent(ByteBuf payload) {
    int start = payload.readerIndex();
    long subject = readSubject(payload);
    payload.readerIndex(start);
    return subject;
  }

  /** An event has its type and fields, and then ends with its subject. An answer goes on. */
  private static long readSubject(ByteBuf payload) {
    while (payload.isReadable()) {
      int tag = payload.readByte();
      long number = readVarint(payload);
      if (tag == SUBJECT) {
        return payload.isReadable() ? 0 : number;
      }
      if (WireFormat.getTagWireType(tag) != WireFormat.WIRETYPE_LENGTH_DELIMITED
          || number < 0
          || number > payload.readableBytes()) {
        return 0;
      }
      payload.skipBytes((int) number);
    }
    return 0;
  }

  /** 0 if it is cut short. */
  private static long readVarint(ByteBuf in) {
    long value = 0;
    for (int shift = 0; in.isReadable() && shift < Long.SIZE; shift += 7) {
      byte next = in.readByte();
      value |= (next & 0x7fL) << shift;
      if (next >= 0) {
        return value;
      }
    }
    return 0;
  }

  private static int varintTag(int field) {
    return field << TYPE_BITS | WireFormat.WIRETYPE_VARINT;
  }
}
