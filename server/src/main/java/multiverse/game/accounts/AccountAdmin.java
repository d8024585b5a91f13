package multiverse.game.accounts;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.IntConsumer;
import multiverse.game.accounts.AccountTable.Account;
import multiverse.store.Store;
import org.jdbi.v3.core.Handle;

/**
 * Changes accounts, in short transactions, so that it can run beside a live world. It blocks, and
 * throws IllegalArgumentException for an account that does not exist.
 */
public final class AccountAdmin {
  private static final int BATCH = 50;
  private static final int PAGE = 2000;

  private final Store store;
  private final Hashers hashers;

  public AccountAdmin(Store store, Hashers hashers) {
    this.store = store;
    this.hashers = hashers;
  }

  /** Leaves accounts that exist as they are, and returns how many it created. */
  public int create(List<NewAccount> accounts, IntConsumer onProgress) {
    int created = 0;
    int done = 0;
    for (List<NewAccount> batch : Lists.partition(accounts, BATCH)) {
      List<NewAccount> missing =
          inStore(
              db -> batch.stream().filter(account -> !hasPassword(db, account.name())).toList());
      List<CompletableFuture<Boolean>> stored = missing.stream().map(this::create).toList();
      created += (int) stored.stream().filter(CompletableFuture::join).count();
      done += batch.size();
      onProgress.accept(done);
    }
    return created;
  }

  public void setPassword(AccountName name, String password) {
    String hash = hashers.submit(passwords -> passwords.hash(password)).join();
    require(name, inStore(db -> AccountChanges.setPassword(db, name.id(), hash)));
  }

  /** Returns what to tell the operator. */
  public String ban(AccountName name, String reason) {
    return inStore(db -> AccountChanges.ban(db, name, reason)).orElseThrow(() -> unknown(name));
  }

  /** Returns what to tell the operator. */
  public String unban(AccountName name) {
    return inStore(db -> AccountChanges.unban(db, name)).orElseThrow(() -> unknown(name));
  }

  /** An external account can be marked before its first sign-in. */
  public void setOperator(AccountName name, boolean operator) {
    require(
        name,
        inStore(
            db -> {
              boolean found =
                  (!name.isExternal() || AccountTable.note(db, name).isPresent())
                      && AccountTable.setOperator(db, name.id(), operator);
              if (found && !operator) {
                SignOutTable.signOut(db, name.id(), "the account is no longer an operator");
              }
              return found;
            }));
  }

  /** At a master that runs alone, an external account may be known only to its worlds. */
  public void delete(AccountName name) {
    require(name, name.isExternal() || inStore(db -> AccountTable.isKnown(db, name.id())));
    inStore(db -> AccountChanges.delete(db, name.id()));
  }

  public List<BanTable.Ban> bans() {
    return inStore(db -> BanTable.list(db, Integer.MAX_VALUE));
  }

  /** Works on a world whose accounts are a master's, too. Returns the account's characters here. */
  public int signOut(AccountName name) {
    return inStore(db -> SignOutTable.signOut(db, name.id(), "an operator signed the account out"));
  }

  /** By name. */
  public List<Account> list() {
    List<Account> all = new ArrayList<>();
    List<Account> page;
    do {
      long afterId = all.isEmpty() ? Long.MIN_VALUE : all.get(all.size() - 1).id();
      page = inStore(db -> AccountTable.page(db, afterId, PAGE));
      all.addAll(page);
    } while (page.size() == PAGE);
    all.sort(Comparator.comparing(Account::name, String.CASE_INSENSITIVE_ORDER));
    return all;
  }

  private CompletableFuture<Boolean> create(NewAccount account) {
    AccountName name = account.name();
    return hashers
        .submit(passwords -> passwords.hash(account.password()))
        .thenCompose(
            hash ->
                store.submit(
                    "create account",
                    db ->
                        AccountTable.create(db, name.id(), name.text(), hash, account.operator())));
  }

  private static boolean hasPassword(Handle db, AccountName name) {
    return AccountTable.find(db, name.id()).filter(a -> !a.passwordHash().isEmpty()).isPresent();
  }

  private static void require(AccountName name, boolean found) {
    if (!found) {
      throw unknown(name);
    }
  }

  private static IllegalArgumentException unknown(AccountName name) {
    return new IllegalArgumentException("there is no account " + name + " here");
  }

  private <T> T inStore(Function<Handle, T> work) {
    return store.submit("account command", work).join();
  }
}
