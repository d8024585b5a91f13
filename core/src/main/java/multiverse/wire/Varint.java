package multiverse.wire;

import io.netty.buffer.ByteBuf;

/** Protobuf's variable-length integers, read and written in place on Netty's buffers. */
final class Varint {
  private Varint() {}

  static void write(ByteBuf out, long value) {
    long rest = value;
    while ((rest & ~0x7fL) != 0) {
      out.writeByte((int) rest | 0x80);
      rest >>>= 7;
    }
    out.writeByte((int) rest);
  }

  static void writeSigned(ByteBuf out, long value) {
    write(out, (value << 1) ^ (value >> 63));
  }

  static long read(ByteBuf in) {
    long value = 0;
    for (int shift = 0; shift < 64 && in.isReadable(); shift += 7) {
      byte next = in.readByte();
      value |= (next & 0x7fL) << shift;
      if (next >= 0) {
        return value;
      }
    }
    throw new WireException("a number is cut short or too long");
  }

  static long readSigned(ByteBuf in) {
    long value = read(in);
    return (value >>> 1) ^ -(value & 1);
  }
}
