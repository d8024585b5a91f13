package multiverse.game.accounts;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** Reads a CSV file of new accounts. Its messages never quote a cell, which may be a password. */
public final class AccountFile {
  private static final List<String> DEFAULT_COLUMNS = List.of("name", "password", "operator");
  private static final Set<String> NAME_HEADINGS = Set.of("name", "username", "user", "account");
  private static final Set<String> YES = Set.of("true", "yes", "y", "1", "x", "operator");
  private static final Set<String> NO = Set.of("", "false", "no", "n", "0");

  /** The header's separator, or else the first in the file, since no name holds one. */
  private static final List<Pattern> SEPARATORS =
      List.of(
          Pattern.compile("(?im)([,;\\t])[ \"]*password[ \"]*(?:\\1|$)"),
          Pattern.compile("([,;\\t])"));

  private record Row(long line, List<String> cells) {}

  private AccountFile() {}

  /** Throws IllegalArgumentException, with the line and the cause, unless every row is good. */
  public static List<NewAccount> read(Path file) throws IOException {
    try {
      return accounts(rows(Files.readString(file).replaceFirst("^\uFEFF", "")));
    } catch (NoSuchFileException e) {
      throw new IllegalArgumentException(file + ": no such file", e);
    } catch (CharacterCodingException e) {
      throw new IllegalArgumentException(file + " is not UTF-8 text: save it as CSV UTF-8", e);
    } catch (UncheckedIOException e) {
      throw new IllegalArgumentException(file + ": " + Throwables.getRootCause(e).getMessage(), e);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(file + ": " + e.getMessage(), e);
    }
  }

  private static List<Row> rows(String text) throws IOException {
    String separator =
        SEPARATORS.stream()
            .map(pattern -> pattern.matcher(text))
            .filter(Matcher::find)
            .map(found -> found.group(1))
            .findFirst()
            .orElse(",");
    CSVFormat format =
        CSVFormat.DEFAULT.builder().setDelimiter(separator).setIgnoreSurroundingSpaces(true).get();
    List<Row> rows = new ArrayList<>();
    try (CSVParser parser = CSVParser.parse(text, format)) {
      for (CSVRecord record : parser) {
        List<String> cells =
            new ArrayList<>(
                record.stream().map(cell -> cell.replaceAll("^[\\s\\h]+|[\\s\\h]+$", "")).toList());
        while (!cells.isEmpty() && cells.get(cells.size() - 1).isEmpty()) {
          cells.remove(cells.size() - 1);
        }
        if (!cells.isEmpty()) {
          rows.add(new Row(parser.getCurrentLineNumber(), cells));
        }
      }
    }
    return rows;
  }

  private static List<NewAccount> accounts(List<Row> rows) {
    List<String> columns = DEFAULT_COLUMNS;
    int first = 0;
    // Above a header, a row of one cell is a title.
    while (first < rows.size() && rows.get(first).cells.size() == 1) {
      first++;
    }
    if (first < rows.size() && isHeader(rows.get(first))) {
      columns = headings(rows.get(first++));
    } else {
      first = 0;
    }
    if (first == rows.size()) {
      throw new IllegalArgumentException("it has no accounts");
    }
    List<NewAccount> accounts = new ArrayList<>();
    Map<Long, Long> linesById = new HashMap<>();
    for (Row row : rows.subList(first, rows.size())) {
      try {
        if (isHeader(row)) {
          require(headings(row).equals(columns), "this header differs from the columns above");
          continue;
        }
        NewAccount account = account(row, columns);
        Long earlier = linesById.put(account.name().id(), row.line);
        require(earlier == null, "the name is also on line " + earlier);
        accounts.add(account);
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException("line " + row.line + ": " + e.getMessage(), e);
      }
    }
    return accounts;
  }

  private static boolean isHeader(Row row) {
    return headings(row).contains("password") && headings(row).contains("name");
  }

  private static List<String> headings(Row row) {
    return row.cells.stream()
        .map(cell -> cell.toLowerCase(Locale.ROOT).replaceAll("[ _-]", ""))
        .map(heading -> NAME_HEADINGS.contains(heading) ? "name" : heading)
        .toList();
  }

  private static NewAccount account(Row row, List<String> columns) {
    require(
        columns.indexOf("name") == columns.lastIndexOf("name"),
        "the header has two columns that could be the name");
    require(row.cells.size() > 1, "a row needs a name and a password, with a comma between them");
    require(
        row.cells.size() <= columns.size(),
        "it has more cells than there are columns; put quotes around a password that holds the separator");
    String operator = cell(row, columns.indexOf("operator")).toLowerCase(Locale.ROOT);
    require(
        YES.contains(operator) || NO.contains(operator),
        "operator must be yes, no or empty. A header names the columns name, password and operator");
    return new NewAccount(
        new AccountName(cell(row, columns.indexOf("name"))),
        cell(row, columns.indexOf("password")),
        YES.contains(operator));
  }

  private static String cell(Row row, int column) {
    return column >= 0 && column < row.cells.size() ? row.cells.get(column) : "";
  }

  private static void require(boolean condition, String message) {
    if (!condition) {
      throw new IllegalArgumentException(message);
    }
  }
}
