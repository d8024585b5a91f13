package multiverse.game.economy;

import java.util.Locale;
import java.util.Map;
import multiverse.protocol.Goods;

/**
 * Something that happens whole or not at all, and at most once for its owner and key.
 *
 * @param terms what was asked for
 * @param sides by the OID of each character that it concerns
 */
record Change(Kind kind, long owner, String key, String terms, Map<Long, Side> sides) {
  /** Each has keys of its own, so that a client cannot use up a script's. */
  enum Kind {
    START,
    GRANT,
    TAKE,
    EXCHANGE,
    LOOT,
    BUY,
    TRADE;

    String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** The character must hold all that it loses beforehand. */
  record Side(Goods loses, Goods gets) {
    Amounts gain() {
      return Amounts.of(gets).plus(Amounts.of(loses).negated());
    }
  }

  static Change gain(Kind kind, long oid, String key, Goods goods) {
    return new Change(
        kind,
        oid,
        key,
        Amounts.of(goods).toString(),
        Map.of(oid, new Side(Goods.getDefaultInstance(), goods)));
  }

  /** A script's reward is never lost for want of room. */
  boolean mayPassLimits() {
    return kind == Kind.GRANT || kind == Kind.EXCHANGE || kind == Kind.LOOT;
  }

  String storedKey() {
    return kind.label() + ":" + key;
  }
}
