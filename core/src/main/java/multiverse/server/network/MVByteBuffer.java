package multiverse.server.network;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import multiverse.protocol.Datum;
import multiverse.server.math.MVVector;
import multiverse.server.math.Point;
import multiverse.server.math.Quaternion;
import multiverse.wire.Data;
import org.jspecify.annotations.Nullable;

/** A message's fields in Multiverse's encoding. It grows as needed. */
public final class MVByteBuffer {
  private static final byte NULL = 0;
  private static final byte TEXT = 1;
  private static final byte LONG = 2;
  private static final byte INT = 3;
  private static final byte FALSE = 4;
  private static final byte TRUE = 5;
  private static final byte FLOAT = 6;
  private static final byte DOUBLE = 7;
  private static final byte POINT = 8;
  private static final byte VECTOR = 9;
  private static final byte QUATERNION = 10;
  private static final byte COLOUR = 11;
  private static final byte BYTE = 12;
  private static final byte SHORT = 13;
  private static final byte LIST = 20;
  private static final byte SET = 21;
  private static final byte MAP = 22;
  private static final byte BLOB = 23;
  private static final byte SORTED_MAP = 24;

  private final ByteBuf bytes;

  public MVByteBuffer() {
    this(64);
  }

  public MVByteBuffer(int capacity) {
    this(Unpooled.buffer(capacity));
  }

  /** Reads and writes those bytes, which stay the caller's to release. */
  public MVByteBuffer(ByteBuf bytes) {
    this.bytes = bytes;
  }

  /** Reading and writing keep separate places, so this is the same as {@link #rewind}. */
  public MVByteBuffer flip() {
    return rewind();
  }

  public MVByteBuffer rewind() {
    bytes.readerIndex(0);
    return this;
  }

  public int remaining() {
    return bytes.readableBytes();
  }

  public boolean hasRemaining() {
    return bytes.isReadable();
  }

  public byte getByte() {
    return bytes.readByte();
  }

  public MVByteBuffer putByte(byte value) {
    bytes.writeByte(value);
    return this;
  }

  public int getInt() {
    return bytes.readInt();
  }

  public MVByteBuffer putInt(int value) {
    bytes.writeInt(value);
    return this;
  }

  public long getLong() {
    return bytes.readLong();
  }

  public MVByteBuffer putLong(long value) {
    bytes.writeLong(value);
    return this;
  }

  public float getFloat() {
    return bytes.readFloat();
  }

  public MVByteBuffer putFloat(float value) {
    bytes.writeFloat(value);
    return this;
  }

  public boolean getBoolean() {
    return getInt() != 0;
  }

  public MVByteBuffer putBoolean(boolean value) {
    return putInt(value ? 1 : 0);
  }

  public String getString() {
    return new String(getBlob(), StandardCharsets.UTF_8);
  }

  public MVByteBuffer putString(String text) {
    return putBlob(text.getBytes(StandardCharsets.UTF_8));
  }

  public Point getPoint() {
    return new Point(getInt(), getInt(), getInt());
  }

  public MVByteBuffer putPoint(Point point) {
    return putInt(point.getX()).putInt(point.getY()).putInt(point.getZ());
  }

  public MVVector getMVVector() {
    return new MVVector(getFloat(), getFloat(), getFloat());
  }

  public MVByteBuffer putMVVector(MVVector vector) {
    return putFloat(vector.getX()).putFloat(vector.getY()).putFloat(vector.getZ());
  }

  public Quaternion getQuaternion() {
    return new Quaternion(getFloat(), getFloat(), getFloat(), getFloat());
  }

  public MVByteBuffer putQuaternion(Quaternion turn) {
    return putFloat(turn.getX()).putFloat(turn.getY()).putFloat(turn.getZ()).putFloat(turn.getW());
  }

  /** Points, vectors and quaternions come as lists of numbers. */
  public Map<String, @Nullable Object> getPropertyMap() {
    return getFields(1);
  }

  private Map<String, @Nullable Object> getFields(int depth) {
    Map<String, @Nullable Object> map = new LinkedHashMap<>();
    for (int left = getInt(); left > 0; left--) {
      map.put(getString(), getTagged(depth));
    }
    return map;
  }

  /** It takes the values that an extension message can carry. */
  public MVByteBuffer putPropertyMap(Map<?, ?> map) {
    return putFields(Data.encodeFields(map));
  }

  private MVByteBuffer putFields(Map<String, Datum> fields) {
    putInt(fields.size());
    fields.forEach((key, value) -> putString(key).putTagged(value));
    return this;
  }

  private MVByteBuffer putTagged(Datum value) {
    return switch (value.getKindCase()) {
      case KIND_NOT_SET -> putByte(NULL);
      case TEXT -> putByte(TEXT).putString(value.getText());
      case INTEGER ->
          value.getInteger() == (int) value.getInteger()
              ? putByte(INT).putInt((int) value.getInteger())
              : putByte(LONG).putLong(value.getInteger());
      case NUMBER -> putByte(DOUBLE).putLong(Double.doubleToLongBits(value.getNumber()));
      case FLAG -> putByte(value.getFlag() ? TRUE : FALSE);
      case BLOB -> putByte(BLOB).putBlob(value.getBlob().toByteArray());
      case MAP -> putByte(MAP).putFields(value.getMap().getFieldsMap());
      case LIST -> {
        putByte(LIST).putInt(value.getList().getItemsCount());
        value.getList().getItemsList().forEach(this::putTagged);
        yield this;
      }
    };
  }

  private @Nullable Object getTagged(int depth) {
    if (depth > Data.MAX_DEPTH) {
      throw new IllegalArgumentException(
          "properties are nested more than " + Data.MAX_DEPTH + " deep");
    }
    byte tag = getByte();
    return switch (tag) {
      case NULL -> null;
      case TEXT -> getString();
      case LONG -> Long.valueOf(getLong());
      case DOUBLE -> Double.valueOf(bytes.readDouble());
      case FALSE, TRUE -> Boolean.valueOf(tag == TRUE);
      case BLOB -> getBlob();
      case BYTE -> Long.valueOf(getByte());
      case SHORT -> Long.valueOf(bytes.readShort());
      case INT, COLOUR -> Long.valueOf(getInt());
      case FLOAT -> Double.valueOf(getFloat());
      case POINT -> List.of(getInt(), getInt(), getInt());
      case VECTOR -> List.of(getFloat(), getFloat(), getFloat());
      case QUATERNION -> List.of(getFloat(), getFloat(), getFloat(), getFloat());
      case MAP, SORTED_MAP -> getFields(depth + 1);
      case LIST, SET -> Stream.generate(() -> getTagged(depth + 1)).limit(getInt()).toList();
      default -> throw new IllegalArgumentException("a property has the unknown tag " + tag);
    };
  }

  public byte[] getBlob() {
    return ByteBufUtil.getBytes(bytes.readSlice(getInt()));
  }

  private MVByteBuffer putBlob(byte[] blob) {
    bytes.writeInt(blob.length).writeBytes(blob);
    return this;
  }
}
