package multiverse.scripting.jython;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.regex.Pattern;
import multiverse.cluster.messages.LedgerChange;
import multiverse.cluster.messages.RowChange;
import multiverse.game.changes.ValueDigests;
import multiverse.game.economy.Catalogue;
import multiverse.game.tables.RowTable;
import multiverse.game.tables.RowValues;
import multiverse.protocol.Datum;
import multiverse.protocol.DatumMap;
import multiverse.roles.world.hooks.HookContext;
import multiverse.roles.world.hooks.ScriptTables;
import org.python.core.Py;
import org.python.core.PyBaseString;
import org.python.core.PyBoolean;
import org.python.core.PyInteger;
import org.python.core.PyList;
import org.python.core.PyLong;
import org.python.core.PyObject;
import org.python.core.PyTuple;

/** The verbs that read and change the rows of a script's tables. */
final class TableVerbs {
  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{M}\\p{N} _.:'-]{1,64}");
  private static final int MAX_LISTED_ROWS = 1000;
  private static final int DEFAULT_LISTED_ROWS = 100;
  private static final int DEFAULT_TOP_ROWS = 10;

  private TableVerbs() {}

  @Verb("name")
  static ScriptTable table(ScriptWorld world, Arguments given) {
    String name = Catalogue.canonical(given.text("name"));
    if (!NAME.matcher(name).matches()) {
      throw given.wrong("name", "up to 64 letters, digits, spaces and _ . : ' -");
    }
    return new ScriptTable(name);
  }

  @Verb({"key", "default"})
  static Request get(ScriptTable table, Arguments given) {
    String key = key(given);
    PyObject fallback = given.has("default") ? given.get("default") : Py.None;
    return new Request(
        read(tables -> tables.get(table.getName(), key)),
        value -> value.equals(Datum.getDefaultInstance()) ? fallback : Arguments.value(value));
  }

  @Verb({"prefix", "after", "limit"})
  static Request rows(ScriptTable table, Arguments given) {
    String prefix = given.has("prefix") ? text(given, "prefix") : "";
    String after = given.has("after") ? text(given, "after") : null;
    int limit = limit(given, DEFAULT_LISTED_ROWS);
    return new Request(
        read(tables -> tables.list(table.getName(), prefix, after, limit)), TableVerbs::pairs);
  }

  @Verb({"by", "limit", "lowest"})
  static Request top(ScriptTable table, Arguments given) {
    String field =
        RowValues.checkKey("the name of a row's number", given.text("by", RowValues.WHOLE_VALUE));
    boolean lowest = given.flag("lowest");
    int limit = limit(given, DEFAULT_TOP_ROWS);
    return new Request(
        read(tables -> tables.top(table.getName(), field, lowest, limit)), TableVerbs::pairs);
  }

  @Verb({"key", "value"})
  static Request put(ScriptTable table, Arguments given) {
    return new Request(write(row(table, given).setValue(value(given, "value"))));
  }

  @Verb("key")
  static Request delete(ScriptTable table, Arguments given) {
    return new Request(write(row(table, given).setValue(Datum.getDefaultInstance())));
  }

  @Verb(value = "key", data = true)
  static Request add(ScriptTable table, Arguments given) {
    DatumMap amounts = DatumMap.newBuilder().putAllFields(given.data()).build();
    if (amounts.getFieldsCount() == 0
        || !amounts.getFieldsMap().values().stream().allMatch(RowValues::isNumber)) {
      throw Py.ValueError("add() takes a key and named numbers, as in add(key, points=10)");
    }
    RowValues.check(Datum.newBuilder().setMap(amounts).build());
    return new Request(write(row(table, given).setAdd(amounts)));
  }

  @Verb({"key", "old", "new", "take", "grant", "set"})
  static Request replace(ScriptTable table, Arguments given) {
    HookContext hook = CurrentHook.get();
    LedgerChange.Builder change =
        change(
            row(table, given)
                .setValue(value(given, "new"))
                .setExpectedDigest(ValueDigests.of(value(given, "old"))));
    if (given.has("take") || given.has("grant")) {
      if (!hook.entity().isPlayer()) {
        throw Py.TypeError("replace(): only a player's hook can take or grant here");
      }
      change
          .setKind(LedgerChange.Kind.EXCHANGE)
          .setOid(hook.entity().oid())
          .setTake(GoodsArguments.read(given, "take"))
          .setGrant(GoodsArguments.read(given, "grant"));
    }
    return new Request(hook.changeLedger(change.build(), given.fields("set")), Py::newBoolean);
  }

  @Verb({"key", "function"})
  static Request update(ScriptTable table, Arguments given) {
    RowChange row = row(table, given).build();
    PyObject function = given.get("function");
    if (!function.isCallable()) {
      throw given.wrong("function", "a function of the row's value");
    }
    return Request.whenYielded(
        "update()",
        () -> {
          HookContext hook = CurrentHook.get();
          ScriptTables.Turn turn =
              hook.services().tables().queueFor(hook, row.getTable(), row.getKey());
          return tryUpdate(row, function, turn);
        });
  }

  /** Reads the row, calls the function, and starts again if the row has changed meanwhile. */
  private static Request tryUpdate(RowChange row, PyObject function, ScriptTables.Turn turn) {
    return Request.then(
        endOnFailure(turn, read(tables -> turn.read())),
        before -> {
          Datum after;
          CompletableFuture<Boolean> written;
          try {
            after = RowValues.check(Arguments.datum(function.__call__(Arguments.value(before))));
            written =
                write(row.toBuilder().setValue(after).setExpectedDigest(ValueDigests.of(before)));
          } catch (RuntimeException e) {
            turn.end();
            throw e;
          }
          return Request.then(
              endOnFailure(turn, written),
              made -> {
                if (!made) {
                  return tryUpdate(row, function, turn);
                }
                turn.end();
                return new Request(CompletableFuture.completedFuture(after), Arguments::value);
              });
        });
  }

  private static <T> CompletableFuture<T> endOnFailure(
      ScriptTables.Turn turn, CompletableFuture<T> step) {
    return step.whenComplete(
        (result, failure) -> {
          if (failure != null) {
            turn.end();
          }
        });
  }

  private static <T> CompletableFuture<T> read(Function<ScriptTables, CompletableFuture<T>> read) {
    HookContext hook = CurrentHook.get();
    hook.countEffect();
    return hook.whenLedgerHasAnswered()
        .thenCompose(answered -> read.apply(hook.services().tables()));
  }

  private static CompletableFuture<Boolean> write(RowChange.Builder row) {
    return CurrentHook.get().changeLedger(change(row).build(), Map.of());
  }

  private static LedgerChange.Builder change(RowChange.Builder row) {
    return LedgerChange.newBuilder()
        .setKind(LedgerChange.Kind.NO_GOODS)
        .setRow(row)
        .setAskedMs(CurrentHook.get().nowMs());
  }

  private static RowChange.Builder row(ScriptTable table, Arguments given) {
    return RowChange.newBuilder().setTable(table.getName()).setKey(key(given));
  }

  private static Datum value(Arguments given, String name) {
    return given.has(name)
        ? RowValues.check(Arguments.datum(given.get(name)))
        : Datum.getDefaultInstance();
  }

  private static String key(Arguments given) {
    String key = text(given, "key");
    if (key.isEmpty()) {
      throw given.wrong("key", "some text");
    }
    return key;
  }

  private static String text(Arguments given, String name) {
    PyObject value = given.get(name);
    if (value instanceof PyBaseString text) {
      return RowValues.checkKey("a row's key", text.toString());
    } else if ((value instanceof PyInteger || value instanceof PyLong)
        && !(value instanceof PyBoolean)) {
      return RowValues.checkKey("a row's key", value.__str__().getString());
    }
    throw given.wrong(name, "text or a whole number");
  }

  private static int limit(Arguments given, int fallback) {
    return given.has("limit") ? given.wholeNumber("limit", 1, MAX_LISTED_ROWS) : fallback;
  }

  private static PyObject pairs(List<RowTable.Row> rows) {
    return new PyList(
        rows.stream()
            .map(row -> new PyTuple(Py.newUnicode(row.key()), Arguments.value(row.value())))
            .toList());
  }
}
