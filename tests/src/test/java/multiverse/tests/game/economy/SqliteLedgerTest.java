package multiverse.tests.game.economy;

import java.util.Map;

class SqliteLedgerTest extends LedgerContract {
  @Override
  Map<String, String> database() {
    return Map.of();
  }
}
