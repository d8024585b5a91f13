package multiverse.store;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Ways of reading that several tables need. */
public final class Rows {
  private Rows() {}

  /** The first column of each row. */
  public static List<Long> numbers(Handle db, String sql, Object... arguments) {
    return db.select(sql, arguments).map((row, unused) -> row.getLong(1)).list();
  }

  /** The first column of the only row. */
  public static long number(Handle db, String sql, Object... arguments) {
    return db.select(sql, arguments).map((row, unused) -> row.getLong(1)).one();
  }

  /** Whether a query for numbers finds any. */
  public static boolean exist(Handle db, String sql, Object... arguments) {
    return !numbers(db, sql, arguments).isEmpty();
  }

  /**
   * For {@code IN (...)}: the same numbers, with the last repeated up to a power of four. Each
   * length is another statement to parse, compile and keep.
   */
  public static List<Long> padded(List<Long> numbers) {
    int length = 1;
    while (length < numbers.size()) {
      length *= 4;
    }
    return IntStream.range(0, length)
        .mapToObj(i -> numbers.get(Math.min(i, numbers.size() - 1)))
        .toList();
  }

  /** Null where the column is. */
  public static <M> @Nullable M message(ResultSet row, String column, Parser<M> parser)
      throws SQLException {
    byte[] bytes = row.getBytes(column);
    try {
      return bytes == null ? null : parser.parseFrom(bytes);
    } catch (InvalidProtocolBufferException e) {
      throw new SQLException("The column " + column + " is damaged", e);
    }
  }
}
