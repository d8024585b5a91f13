package multiverse.game.accounts;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import multiverse.game.changes.Locks;
import multiverse.game.characters.CharacterTable;
import org.jdbi.v3.core.Handle;

/** The changes that end an account's sessions. Each belongs in one transaction. */
public final class AccountChanges {
  static final String DELETED = "the account was deleted";

  private AccountChanges() {}

  /** Returns false if there is no such account. */
  public static boolean setPassword(Handle db, long accountId, String passwordHash) {
    boolean found = AccountTable.setPassword(db, accountId, passwordHash);
    if (found) {
      SignOutTable.signOut(db, accountId, "the password was changed");
    }
    return found;
  }

  /**
   * Returns the line for the operator. An unknown name without a colon is more likely a slip than
   * an account to come, so for that it changes nothing and returns nothing.
   */
  public static Optional<String> ban(Handle db, AccountName account, String reason) {
    long id = account.id();
    boolean known = AccountTable.isTaken(db, id);
    if (!known && !account.text().contains(":")) {
      return Optional.empty();
    }
    BanTable.Ban ban = new BanTable.Ban(id, storedName(db, account), reason, false);
    BanTable.put(db, ban);
    SignOutTable.signOut(db, id, ban.text());
    return Optional.of(
        ban.name() + " is banned" + (known ? "" : ", though it has never signed in here"));
  }

  /** Returns the line for the operator, or nothing if there is no such account. */
  public static Optional<String> unban(Handle db, AccountName account) {
    long id = account.id();
    String name = storedName(db, account);
    boolean lifted = BanTable.remove(db, id, false);
    if (lifted) {
      // This is how the worlds of a master that runs alone hear of it.
      SignOutTable.signOut(db, id, "the account was banned for a time");
    }
    if (BanTable.find(db, id, true).isPresent()) {
      return Optional.of(
          name + " is still banned by the master, and only the master can lift that");
    }
    return lifted || AccountTable.isTaken(db, id)
        ? Optional.of(name + " is not banned")
        : Optional.empty();
  }

  /**
   * Keeps a deletion of the account and a new character of it apart until the commit. Otherwise
   * PostgreSQL could commit both, and the character would stay.
   */
  public static void lock(Handle db, long accountId) {
    Locks.take(db, List.of(lockId(accountId)));
  }

  /**
   * Returns the OIDs of the characters that went with it. Its ban and its count of starting
   * inventories stay, so that it gains nothing by coming back, and so does the ledger.
   */
  public static List<Long> delete(Handle db, long accountId) {
    Locks.takeAllOf(
        db,
        () -> {
          Set<Long> ids = new HashSet<>(List.of(lockId(accountId)));
          for (long oid : AccountTable.characterOids(db, accountId)) {
            ids.addAll(CharacterTable.locksForDeletion(db, oid));
          }
          return ids;
        });
    SignOutTable.signOut(db, accountId, DELETED);
    List<Long> oids = AccountTable.characterOids(db, accountId);
    oids.forEach(oid -> CharacterTable.delete(db, accountId, oid));
    AccountTable.delete(db, accountId, SignOutTable.latestNumber(db));
    return oids;
  }

  /** The name that the account has here, where an operator gave another spelling or its id. */
  private static String storedName(Handle db, AccountName account) {
    return AccountTable.find(db, account.id())
        .map(AccountTable.Account::name)
        .orElse(account.text());
  }

  private static long lockId(long accountId) {
    return Locks.named("account " + accountId);
  }
}
