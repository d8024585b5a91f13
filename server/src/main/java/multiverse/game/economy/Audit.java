package multiverse.game.economy;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.mapper.RowMapper;

/**
 * Checks what characters hold against the ledger. Each check is one statement, which sees one
 * moment, so the world may be running.
 *
 * @param totals by item, the sums of each kind of change and, under {@link #HELD}, of the holdings
 * @param faults at most {@link #MAX_FAULTS_OF_A_KIND} from each check
 */
public record Audit(
    long changes, Map<String, Map<String, BigInteger>> totals, List<String> faults) {
  public static final String HELD = "held";
  public static final int MAX_FAULTS_OF_A_KIND = 100;

  public static Audit of(Handle db) {
    List<String> faults = new ArrayList<>();
    faults.addAll(
        check(
            db,
            """
            SELECT oid, item, SUM(held), SUM(recorded) FROM (
              SELECT oid, item, amount AS held, 0 AS recorded FROM holdings
              UNION ALL SELECT oid, item, 0, amount FROM ledger_entries) AS both_sides
            GROUP BY oid, item HAVING SUM(held) <> SUM(recorded)\
            """,
            "character %s, %s: holds %s, and the ledger says %s"));
    faults.addAll(
        check(
            db,
            """
            SELECT owner, change_key, SUM(found), SUM(expected) FROM (
              SELECT owner, change_key, 0 AS found, entries AS expected FROM ledger_changes
              UNION ALL SELECT owner, change_key, 1, 0 FROM ledger_entries) AS both_sides
            GROUP BY owner, change_key HAVING SUM(found) <> SUM(expected)\
            """,
            "character %s, change %s: has %s entries, and should have %s"));
    faults.addAll(
        check(
            db,
            """
            SELECT owner, change_key, item, SUM(amount) FROM ledger_entries
            WHERE change_key LIKE 'trade:%' GROUP BY owner, change_key, item HAVING SUM(amount) <> 0\
            """,
            "character %s, change %s: the two sides' %s add up to %s"));
    faults.addAll(
        check(
            db,
            """
            SELECT item, SUM(amount), MIN(oid), MAX(oid) FROM holdings
            WHERE item LIKE '%#%' GROUP BY item HAVING SUM(amount) > 1\
            """,
            "the unique item %s is held %s times, by characters from %s to %s"));
    long changes = db.select("SELECT COUNT(*) FROM ledger_changes").mapTo(Long.class).one();
    return new Audit(changes, totals(db), faults);
  }

  public boolean balances() {
    return faults.isEmpty();
  }

  public BigInteger total(String item, String kind) {
    return totals.getOrDefault(item, Map.of()).getOrDefault(kind, BigInteger.ZERO);
  }

  private static Map<String, Map<String, BigInteger>> totals(Handle db) {
    return db.select(
            """
            SELECT CASE WHEN item LIKE '%#%' THEN RTRIM(RTRIM(item, '0123456789'), '#') ELSE item END,
              kind, SUM(amount) FROM (
              SELECT item, 'held' AS kind, amount FROM holdings
              UNION ALL SELECT e.item,
                CASE WHEN c.kind NOT IN ('exchange', 'loot') THEN c.kind WHEN e.amount > 0 THEN 'grant' ELSE 'take' END,
                e.amount FROM ledger_entries e
              JOIN ledger_changes c ON c.owner = e.owner AND c.change_key = e.change_key) AS amounts
            GROUP BY 1, 2\
            """)
        .reduceResultSet(
            new TreeMap<>(),
            (totals, row, unused) -> {
              totals
                  .computeIfAbsent(row.getString(1), item -> new TreeMap<>())
                  .put(row.getString(2), new BigInteger(row.getString(3)));
              return totals;
            });
  }

  /** The query gives four columns for each fault. */
  @SuppressWarnings("AnnotateFormatMethod")
  private static List<String> check(Handle db, String query, String wording) {
    RowMapper<String> fault =
        (row, unused) ->
            wording.formatted(
                row.getString(1), row.getString(2), row.getString(3), row.getString(4));
    return db.select(query + " ORDER BY 1, 2 LIMIT " + MAX_FAULTS_OF_A_KIND).map(fault).list();
  }
}
