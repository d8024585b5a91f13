package multiverse.game.tables;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import multiverse.game.changes.Locks;
import multiverse.protocol.Datum;
import multiverse.store.Rows;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

/** The rows of scripts' tables. A null value stands for no row. */
public final class RowTable {
  /** One row of a list. */
  public record Row(String key, Datum value) {}

  /**
   * {@code isWhole} is false if the rows that were asked for take more than {@link
   * #MAX_LIST_BYTES}.
   */
  public record Listing(List<Row> rows, boolean isWhole) {}

  /** A world manager turns all of a list into Python's values in one go. */
  public static final int MAX_LIST_BYTES = 1024 * 1024;

  /** UTF-8 never has it, so it sorts after every key. */
  private static final byte[] HIGHEST_BYTE = {(byte) 0xff};

  private RowTable() {}

  /** The id in {@link Locks} that a writer of the row must hold. */
  public static long lockOf(String table, String key) {
    return Locks.named(table + "/" + key);
  }

  public static Datum get(Handle db, String table, String key) {
    return db.select(
            "SELECT value FROM script_rows WHERE table_name = ? AND row_key = ?", table, utf8(key))
        .map((row, unused) -> value(row))
        .findOne()
        .orElse(Datum.getDefaultInstance());
  }

  /** {@code before} is the row's present value. */
  public static void put(Handle db, String table, String key, Datum before, Datum after) {
    if (RowValues.isNull(after)) {
      db.execute("DELETE FROM script_rows WHERE table_name = ? AND row_key = ?", table, utf8(key));
    } else {
      db.execute(
          """
          INSERT INTO script_rows (table_name, row_key, value) VALUES (?, ?, ?)
          ON CONFLICT (table_name, row_key) DO UPDATE SET value = excluded.value\
          """,
          table,
          utf8(key),
          after.toByteArray());
    }
    Map<String, Double> stale = RowValues.numbers(before);
    RowValues.numbers(after)
        .forEach(
            (field, number) -> {
              if (!number.equals(stale.remove(field))) {
                db.execute(
                    """
                    INSERT INTO script_row_numbers (table_name, row_key, field, negated) VALUES (?, ?, ?, ?)
                    ON CONFLICT (table_name, row_key, field) DO UPDATE SET negated = excluded.negated\
                    """,
                    table,
                    utf8(key),
                    utf8(field),
                    -number);
              }
            });
    for (String field : stale.keySet()) {
      db.execute(
          "DELETE FROM script_row_numbers WHERE table_name = ? AND row_key = ? AND field = ?",
          table,
          utf8(key),
          utf8(field));
    }
  }

  /** In the order of their keys' code points. */
  public static Listing list(
      Handle db, String table, String prefix, @Nullable String after, int limit) {
    byte[] next = after == null ? new byte[0] : Bytes.concat(utf8(after), new byte[1]);
    return listing(
        db.select(
            """
            SELECT row_key, value FROM script_rows
            WHERE table_name = ? AND row_key >= ? AND row_key < ? ORDER BY row_key LIMIT ?\
            """,
            table,
            Arrays.compareUnsigned(next, utf8(prefix)) > 0 ? next : utf8(prefix),
            Bytes.concat(utf8(prefix), HIGHEST_BYTE),
            limit));
  }

  /** Among the highest, equal numbers are in the order of their keys. */
  public static Listing top(Handle db, String table, String field, boolean lowest, int limit) {
    return listing(
        db.select(
            """
            SELECT r.row_key, r.value FROM script_row_numbers n
            JOIN script_rows r ON r.table_name = n.table_name AND r.row_key = n.row_key
            WHERE n.table_name = ? AND n.field = ? ORDER BY
            """
                + (lowest ? "n.negated DESC, n.row_key DESC" : "n.negated, n.row_key")
                + " LIMIT ?",
            table,
            utf8(field),
            limit));
  }

  private static Listing listing(Query query) {
    return query.scanResultSet(
        (results, unused) -> {
          List<Row> rows = new ArrayList<>();
          int bytes = 0;
          try (ResultSet row = results.get()) {
            while (bytes <= MAX_LIST_BYTES && row.next()) {
              Datum value = value(row);
              bytes += value.getSerializedSize();
              rows.add(new Row(new String(row.getBytes("row_key"), UTF_8), value));
            }
          }
          return new Listing(rows, bytes <= MAX_LIST_BYTES);
        });
  }

  private static Datum value(ResultSet row) throws SQLException {
    return Objects.requireNonNull(Rows.message(row, "value", Datum.parser()));
  }

  private static byte[] utf8(String text) {
    return text.getBytes(UTF_8);
  }
}
