package multiverse.game.economy;

import java.util.Locale;
import java.util.Map;

/**
 * Something that happens whole or not at all, and at most once for its owner and key.
 *
 * @param terms what was asked for
 * @param needs what each character must hold beforehand, by OID
 * @param gains signed, by OID
 */
record Change(
    Kind kind,
    long owner,
    String key,
    String terms,
    Map<Long, Amounts> needs,
    Map<Long, Amounts> gains) {
  /** Each has keys of its own, so that a client cannot use up a script's. */
  enum Kind {
    START,
    GRANT,
    TAKE,
    EXCHANGE,
    BUY,
    TRADE;

    String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  static Change gain(Kind kind, long oid, String key, Amounts amounts) {
    return new Change(kind, oid, key, amounts.toString(), Map.of(), Map.of(oid, amounts));
  }

  /** A script's reward is never lost for want of room. */
  boolean mayPassLimits() {
    return kind == Kind.GRANT || kind == Kind.EXCHANGE;
  }

  String storedKey() {
    return kind.label() + ":" + key;
  }
}
