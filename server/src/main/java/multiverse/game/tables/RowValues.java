package multiverse.game.tables;

import java.util.LinkedHashMap;
import java.util.Map;
import multiverse.protocol.Datum;
import multiverse.protocol.DatumMap;

/** What a row of a script's table may hold. Its methods throw IllegalArgumentException. */
public final class RowValues {
  /** Under this name a value that is itself a number is ranked. */
  public static final String WHOLE_VALUE = "";

  public static final int MAX_KEY_CHARACTERS = 200;
  private static final int MAX_BYTES = 16 * 1024;

  /** Each is a row of an index. */
  private static final int MAX_NUMBERS = 64;

  private RowValues() {}

  public static Datum check(Datum value) {
    if (value.getSerializedSize() > MAX_BYTES) {
      throw new IllegalArgumentException(
          "the row would take %d bytes, and the limit is %d"
              .formatted(value.getSerializedSize(), MAX_BYTES));
    }
    Map<String, Double> numbers = numbers(value);
    if (numbers.size() > MAX_NUMBERS) {
      throw new IllegalArgumentException(
          "a row has at most "
              + MAX_NUMBERS
              + " numbers at its top level: put the others in an inner dict");
    }
    numbers.keySet().forEach(name -> checkKey("the name of a row's number", name));
    return value;
  }

  public static String checkKey(String what, String text) {
    if (text.codePointCount(0, text.length()) > MAX_KEY_CHARACTERS) {
      throw new IllegalArgumentException(
          what + " has at most " + MAX_KEY_CHARACTERS + " characters");
    }
    return text;
  }

  /** A null row or field counts as zero. Whole numbers stay whole. */
  public static Datum plus(Datum row, DatumMap amounts) {
    if (!row.hasMap() && !isNull(row)) {
      throw new IllegalArgumentException("the row is not a dict");
    }
    DatumMap.Builder sums = row.getMap().toBuilder();
    amounts
        .getFieldsMap()
        .forEach(
            (name, amount) ->
                sums.putFields(
                    name,
                    sum(name, sums.getFieldsOrDefault(name, Datum.getDefaultInstance()), amount)));
    return check(Datum.newBuilder().setMap(sums).build());
  }

  public static boolean isNumber(Datum value) {
    return value.hasInteger() || (value.hasNumber() && !Double.isNaN(value.getNumber()));
  }

  static boolean isNull(Datum value) {
    return value.getKindCase() == Datum.KindCase.KIND_NOT_SET;
  }

  /** Those by which it can be ranked. */
  static Map<String, Double> numbers(Datum value) {
    Map<String, Double> numbers = new LinkedHashMap<>();
    if (isNumber(value)) {
      numbers.put(WHOLE_VALUE, asDouble(value));
    }
    value
        .getMap()
        .getFieldsMap()
        .forEach(
            (name, field) -> {
              if (isNumber(field) && !name.equals(WHOLE_VALUE)) {
                numbers.put(name, asDouble(field));
              }
            });
    return numbers;
  }

  private static Datum sum(String name, Datum before, Datum amount) {
    if (!isNumber(before) && !isNull(before)) {
      throw new IllegalArgumentException("the row's " + name + " is not a number");
    }
    if (before.hasNumber() || amount.hasNumber()) {
      return Datum.newBuilder().setNumber(asDouble(before) + asDouble(amount)).build();
    }
    try {
      return Datum.newBuilder()
          .setInteger(Math.addExact(before.getInteger(), amount.getInteger()))
          .build();
    } catch (ArithmeticException e) {
      throw new IllegalArgumentException("the row's " + name + " would not fit 64 bits", e);
    }
  }

  private static double asDouble(Datum number) {
    return number.hasNumber() ? number.getNumber() : (double) number.getInteger();
  }
}
