package multiverse.ops.console;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import multiverse.game.characters.OfflineCharacters;
import multiverse.game.hooks.Declined;
import multiverse.store.Rows;
import org.jdbi.v3.core.Handle;

/**
 * The character that an operator means, whether it is online or not.
 *
 * @param reading the place of the reading that fits it, among those that were tried
 */
record StoredCharacter(OfflineCharacters.Row row, long accountId, int reading) {
  /** Throws Declined unless the readings, of which there is at least one, fit one character. */
  static StoredCharacter meantBy(Handle db, List<PlayerTarget> readings) {
    Map<Long, StoredCharacter> found = new LinkedHashMap<>();
    for (int i = 0; i < readings.size(); i++) {
      PlayerTarget target = readings.get(i);
      List<Optional<OfflineCharacters.Row>> rows =
          List.of(
              Optional.ofNullable(target.oid()).flatMap(oid -> OfflineCharacters.withOid(db, oid)),
              target.isOnlyOid() ? Optional.empty() : OfflineCharacters.named(db, target.player()));
      for (OfflineCharacters.Row row : rows.stream().flatMap(Optional::stream).toList()) {
        for (long accountId :
            Rows.numbers(db, "SELECT account_id FROM characters WHERE oid = ?", row.oid())) {
          found.putIfAbsent(row.oid(), new StoredCharacter(row, accountId, i));
        }
      }
    }
    if (found.isEmpty()) {
      throw new Declined(
          "no character has the name or OID %.80s".formatted(readings.get(0).player()));
    }
    if (found.size() > 1) {
      throw new Declined(
          "that is ambiguous: it fits "
              + found.values().stream()
                  .map(StoredCharacter::label)
                  .collect(Collectors.joining(" and "))
              + "; say which with "
              + PlayerTarget.OID_PREFIX
              + "OID");
    }
    return found.values().iterator().next();
  }

  String label() {
    return row.name() + " (OID " + row.oid() + ")";
  }
}
