package multiverse.tests.store;

import java.util.Map;

class SqliteLedgerTest extends LedgerContract {
  @Override
  Map<String, String> database() {
    return Map.of();
  }
}
