package multiverse.server.network;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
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
  private static final byte FALSE = 4;
  private static final byte TRUE = 5;
  private static final byte DOUBLE = 7;
  private static final byte LIST = 20;
  private static final byte MAP = 22;
  private static final byte BLOB = 23;

  private final ByteBuf bytes;

  public MVByteBuffer() {
    this(64);
  }

  public MVByteBuffer(int capacity) {
    bytes = Unpooled.buffer(capacity);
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

  public Map<String, @Nullable Object> getPropertyMap() {
    Map<String, @Nullable Object> map = new LinkedHashMap<>();
    for (int left = getInt(); left > 0; left--) {
      map.put(getString(), getTagged());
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
      case INTEGER -> putByte(LONG).putLong(value.getInteger());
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

  private @Nullable Object getTagged() {
    byte tag = getByte();
    return switch (tag) {
      case NULL -> null;
      case TEXT -> getString();
      case LONG -> Long.valueOf(getLong());
      case DOUBLE -> Double.valueOf(bytes.readDouble());
      case FALSE, TRUE -> Boolean.valueOf(tag == TRUE);
      case BLOB -> getBlob();
      case MAP -> getPropertyMap();
      case LIST -> Stream.generate(this::getTagged).limit(getInt()).toList();
      default -> throw new IllegalArgumentException("a property has the unknown tag " + tag);
    };
  }

  private byte[] getBlob() {
    return ByteBufUtil.getBytes(bytes.readSlice(getInt()));
  }

  private MVByteBuffer putBlob(byte[] blob) {
    bytes.writeInt(blob.length).writeBytes(blob);
    return this;
  }
}
