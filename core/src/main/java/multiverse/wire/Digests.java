package multiverse.wire;

import com.google.protobuf.CodedOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.zip.CRC32;
import multiverse.protocol.Datum;
import multiverse.protocol.DatumMap;

/** Stands for a set of properties in a census, where the values would be too much to send. */
public final class Digests {
  private Digests() {}

  /** The CRC-32 of the values as a DatumMap, with every map's keys in order. It is 0 for none. */
  public static int of(Map<String, Datum> values) {
    if (values.isEmpty()) {
      return 0;
    }
    DatumMap map = DatumMap.newBuilder().putAllFields(values).build();
    byte[] bytes = new byte[map.getSerializedSize()];
    CodedOutputStream out = CodedOutputStream.newInstance(bytes);
    out.useDeterministicSerialization();
    try {
      map.writeTo(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    CRC32 crc = new CRC32();
    crc.update(bytes);
    return (int) crc.getValue();
  }
}
