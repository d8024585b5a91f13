package multiverse.game.accounts;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multimap;
import java.util.List;
import java.util.function.Consumer;
import multiverse.game.accounts.SignOutTable.SignOut;
import multiverse.platform.role.Loop;
import multiverse.platform.role.RoleContext;

/**
 * Tells a role when an account that it has let in is banned or signed out. The account command
 * reaches only the database, so this polls there, and only while it has someone to watch.
 */
public final class SignOutWatch {
  private static final long POLL_MS = 2000;

  private record Watcher(SignedInAccount signedIn, Consumer<String> onSignOut) {}

  private final RoleContext context;
  private final Multimap<Long, Watcher> byAccount = LinkedHashMultimap.create();
  private long seenNumber = Long.MAX_VALUE;
  private boolean polling;

  public SignOutWatch(RoleContext context) {
    this.context = context;
  }

  /** The listener gets the cause, once, unless the result is cancelled first. */
  public Loop.Timer watch(SignedInAccount signedIn, Consumer<String> onSignOut) {
    Watcher watcher = new Watcher(signedIn, onSignOut);
    byAccount.put(signedIn.accountId(), watcher);
    seenNumber = Math.min(seenNumber, signedIn.signOutNumber());
    if (!polling) {
      polling = true;
      pollLater();
    }
    return () -> byAccount.remove(signedIn.accountId(), watcher);
  }

  private void pollLater() {
    context.loop().schedule(POLL_MS, this::poll);
  }

  private void poll() {
    if (byAccount.isEmpty()) {
      polling = false;
      seenNumber = Long.MAX_VALUE;
      return;
    }
    long fromNumber = seenNumber;
    context.readStore(
        "read sign-outs",
        db -> SignOutTable.allSince(db, fromNumber),
        signOuts -> {
          pollLater();
          // An account that signed in earlier may have come, for which the next poll goes further
          // back.
          if (seenNumber == fromNumber && !signOuts.isEmpty()) {
            seenNumber = signOuts.get(signOuts.size() - 1).number();
          }
          signOuts.forEach(this::announce);
        },
        failure -> pollLater());
  }

  private void announce(SignOut signOut) {
    for (Watcher watcher : List.copyOf(byAccount.get(signOut.accountId()))) {
      if (signOut.number() > watcher.signedIn.signOutNumber()) {
        byAccount.remove(signOut.accountId(), watcher);
        watcher.onSignOut.accept(signOut.cause());
      }
    }
  }
}
