package multiverse.game.changes;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import multiverse.protocol.Datum;
import multiverse.wire.Data;

/** Lets a change say which value it expects to find, without carrying that value. */
public final class ValueDigests {
  private ValueDigests() {}

  /** It does not depend on the order of a map's entries, and is the same for 2 and 2.0. */
  public static ByteString of(Datum value) {
    Hasher hasher = Hashing.sha256().newHasher();
    add(hasher, value);
    return ByteString.copyFrom(hasher.hash().asBytes());
  }

  /** Of the properties with these names. One that is missing counts as null. */
  public static ByteString of(Map<String, Datum> properties, Collection<String> names) {
    Datum.Builder chosen = Datum.newBuilder();
    for (String name : names) {
      chosen
          .getMapBuilder()
          .putFields(name, properties.getOrDefault(name, Datum.getDefaultInstance()));
    }
    return of(chosen.build());
  }

  private static void add(Hasher hasher, Datum given) {
    Datum value = Data.wholeIfExact(given);
    hasher.putInt(value.getKindCase().getNumber());
    switch (value.getKindCase()) {
      case MAP -> {
        hasher.putInt(value.getMap().getFieldsCount());
        new TreeMap<>(value.getMap().getFieldsMap())
            .forEach(
                (name, field) -> add(hasher.putInt(name.length()).putUnencodedChars(name), field));
      }
      case LIST -> {
        hasher.putInt(value.getList().getItemsCount());
        value.getList().getItemsList().forEach(item -> add(hasher, item));
      }
      default -> hasher.putInt(value.getSerializedSize()).putBytes(value.toByteArray());
    }
  }
}
