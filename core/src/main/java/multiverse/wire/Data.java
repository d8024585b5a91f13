package multiverse.wire;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import java.math.BigInteger;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import multiverse.protocol.Datum;
import multiverse.protocol.DatumList;
import multiverse.protocol.DatumMap;
import org.jspecify.annotations.Nullable;

/** Converts between an extension message's fields and plain values, Jython's included. */
public final class Data {
  public static final int MAX_DEPTH = 16;

  private Data() {}

  /** Throws IllegalArgumentException for what the wire cannot carry. */
  public static Map<String, Datum> encodeFields(Map<?, ?> fields) {
    return encodeFields(fields, 1);
  }

  public static Datum encode(@Nullable Object value) {
    return encode(value, 0);
  }

  public static Map<String, @Nullable Object> decodeFields(Map<String, Datum> fields) {
    Map<String, @Nullable Object> plain = new LinkedHashMap<>();
    fields.forEach((name, datum) -> plain.put(name, decode(datum)));
    return plain;
  }

  /** Gives null, or a String, Long, Double, Boolean, byte array, List or Map. */
  public static @Nullable Object decode(Datum datum) {
    return switch (datum.getKindCase()) {
      case TEXT -> datum.getText();
      case INTEGER -> Long.valueOf(datum.getInteger());
      case NUMBER -> Double.valueOf(datum.getNumber());
      case FLAG -> Boolean.valueOf(datum.getFlag());
      case BLOB -> datum.getBlob().toByteArray();
      case LIST -> datum.getList().getItemsList().stream().map(Data::decode).toList();
      case MAP -> decodeFields(datum.getMap().getFieldsMap());
      case KIND_NOT_SET -> null;
    };
  }

  /** Turns 2.0 into 2, for comparing values as scripts do. It leaves lists and maps as they are. */
  public static Datum wholeIfExact(Datum datum) {
    double number = datum.getNumber();
    return datum.hasNumber() && number == Math.rint(number) && Math.abs(number) < 0x1p63
        ? Datum.newBuilder().setInteger((long) number).build()
        : datum;
  }

  /** What the fields would take as a DatumMap, which is slow to build only for that. */
  public static int bytesOf(Map<String, Datum> fields) {
    int bytes = 0;
    for (Map.Entry<String, Datum> field : fields.entrySet()) {
      // Protobuf encodes a map as a list of entries, with the key in field 1 and the value in 2.
      int entryBytes =
          CodedOutputStream.computeStringSize(1, field.getKey())
              + CodedOutputStream.computeMessageSize(2, field.getValue());
      bytes +=
          CodedOutputStream.computeUInt32Size(DatumMap.FIELDS_FIELD_NUMBER, entryBytes)
              + entryBytes;
    }
    return bytes;
  }

  private static Map<String, Datum> encodeFields(Map<?, ?> fields, int depth) {
    Map<String, Datum> encoded = new LinkedHashMap<>();
    for (Map.Entry<?, ?> field : fields.entrySet()) {
      if (!(field.getKey() instanceof String name)) {
        throw new IllegalArgumentException("a field's name must be text, not " + field.getKey());
      }
      encoded.put(name, encode(field.getValue(), depth));
    }
    return encoded;
  }

  private static Datum encode(@Nullable Object value, int depth) {
    if (depth > MAX_DEPTH) {
      throw new IllegalArgumentException("values are nested more than " + MAX_DEPTH + " deep");
    }
    Datum.Builder datum = Datum.newBuilder();
    if (value instanceof String text) {
      datum.setText(text);
    } else if (value instanceof Boolean flag) {
      datum.setFlag(flag);
    } else if (value instanceof Double || value instanceof Float) {
      datum.setNumber(((Number) value).doubleValue());
    } else if (value instanceof BigInteger huge && huge.bitLength() >= Long.SIZE) {
      throw new IllegalArgumentException(huge + " does not fit 64 bits");
    } else if (value instanceof Number integer) {
      datum.setInteger(integer.longValue());
    } else if (value instanceof byte[] bytes) {
      datum.setBlob(ByteString.copyFrom(bytes));
    } else if (value instanceof Map<?, ?> map) {
      datum.setMap(DatumMap.newBuilder().putAllFields(encodeFields(map, depth + 1)));
    } else if (value instanceof Collection<?> items) {
      DatumList.Builder list = datum.getListBuilder();
      items.forEach(item -> list.addItems(encode(item, depth + 1)));
    } else if (value != null) {
      throw new IllegalArgumentException(
          "cannot send " + value + ": use text, numbers, booleans, bytes, lists and maps");
    }
    return datum.build();
  }
}
