package multiverse.tests.game.economy;

import java.io.IOException;
import java.util.Map;
import multiverse.tests.harness.Postgres;
import org.junit.jupiter.api.AfterAll;

class PostgresLedgerTest extends LedgerContract {
  private Postgres postgres;

  @Override
  Map<String, String> database() throws IOException {
    if (postgres == null) {
      postgres = new Postgres();
    }
    return postgres.settings();
  }

  @AfterAll
  void stopPostgres() throws IOException {
    if (postgres != null) {
      postgres.close();
    }
  }
}
