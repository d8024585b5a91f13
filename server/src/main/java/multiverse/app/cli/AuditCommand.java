package multiverse.app.cli;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import multiverse.app.process.ProcessSettings;
import multiverse.game.economy.Audit;
import multiverse.settings.Settings;
import multiverse.store.Databases;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;

/** {@code multiverse.sh audit}. */
final class AuditCommand {
  private static final List<String> KINDS = List.of("start", "grant", "take", "buy", Audit.HELD);
  private static final String ROW = "%-20s" + " %14s".repeat(KINDS.size()) + "%n";

  private AuditCommand() {}

  /** Returns false if the books do not balance. */
  static boolean run(Settings settings) throws IOException {
    Audit audit;
    try (Handle db = Databases.inspect(settings, ProcessSettings.defaultDatabase(settings))) {
      audit = Audit.of(db);
    } catch (JdbiException e) {
      throw new IOException(
          "cannot read the ledger: " + Throwables.getRootCause(e).getMessage(), e);
    }
    System.out.printf(ROW, "", "at the start", "granted", "taken", "in the store", "held");
    for (String item : audit.totals().keySet()) {
      System.out.printf(
          ROW,
          Stream.concat(Stream.of(item), KINDS.stream().map(kind -> audit.total(item, kind)))
              .toArray());
    }
    audit.faults().forEach(System.out::println);
    System.out.printf(
        "The ledger's %d changes %s%n",
        audit.changes(), audit.balances() ? "balance" : "DO NOT BALANCE");
    return audit.balances();
  }
}
