package multiverse.game.accounts;

import static multiverse.edge.link.Client.refusal;

import com.google.protobuf.ByteString;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import multiverse.edge.link.Client;
import multiverse.edge.link.Transport;
import multiverse.platform.role.Loop;
import multiverse.platform.role.RoleContext;
import multiverse.platform.role.Trust;
import multiverse.protocol.Reason;
import multiverse.protocol.Refusal;

/**
 * The one rule for who may act as an operator without an account: whoever holds the bot key, and
 * anyone on loopback while the world shows no sign of being public. Use it on the role's loop. One
 * of a call's callbacks runs there, at once or later.
 */
public final class TrustCheck {
  /** The console and the overview must open while the database hangs. */
  private static final long STORE_WAIT_MS = 1000;

  private static final long POLL_MS = 5000;

  private enum Accounts {
    UNKNOWN,
    NONE,
    SOME
  }

  private final RoleContext context;
  private final Trust trust;
  private Accounts accounts = Accounts.UNKNOWN;

  public TrustCheck(RoleContext context) {
    this.context = context;
    trust = context.trust();
    context.loop().execute(this::poll);
  }

  /** Judges a client by the key or the proof that it sent, and otherwise by its address. */
  public void check(
      Client client,
      String key,
      ByteString proof,
      Runnable onTrusted,
      Consumer<Refusal> onRefusal) {
    if (trust.isKey(key) || trust.isProof(proof, client.nonce())) {
      onTrusted.run();
      return;
    }
    String advice;
    if (client.link().transport() == Transport.CLASSIC) {
      advice =
          "; classic bots cannot send it, so set multiverse.classic_bind_address to trust all who reach their port";
    } else if (key.isEmpty() && proof.isEmpty()) {
      advice = "; it is the server's multiverse.bot_key, or else in its var/bot.key";
    } else {
      advice =
          "; the client's is not the server's multiverse.bot_key, or else the one in its var/bot.key";
    }
    Consumer<Refusal> advising =
        refusal ->
            onRefusal.accept(
                refusal.getReason() == Reason.NOT_TRUSTED
                    ? refusal.toBuilder().setText(refusal.getText() + advice).build()
                    : refusal);
    if (!client.link().isLoopback()) {
      advising.accept(needsKey("the client is on another host"));
    } else if (client.link().isForwarded()) {
      advising.accept(needsKey("the request came through a reverse proxy"));
    } else {
      checkLoopback(onTrusted, advising);
    }
  }

  /** Judges a client on loopback that has shown no key. */
  public void checkLoopback(Runnable onTrusted, Consumer<Refusal> onRefusal) {
    if (trust.publicSign().isPresent()) {
      onRefusal.accept(mayBePublic(trust.publicSign().get()));
    } else if (accounts == Accounts.SOME) {
      judgeByAccounts(onTrusted, onRefusal);
    } else {
      // The account command reaches only the database, and a first account counts at once.
      readAccounts(() -> judgeByAccounts(onTrusted, onRefusal));
    }
  }

  /** Gives a later outage of the database a recent answer to fall back on. */
  private void poll() {
    if (trust.publicSign().isEmpty() && accounts != Accounts.SOME) {
      lookForAccounts(() -> context.loop().schedule(POLL_MS, this::poll));
    }
  }

  private void readAccounts(Runnable then) {
    AtomicBoolean done = new AtomicBoolean();
    Runnable once =
        () -> {
          if (!done.getAndSet(true)) {
            then.run();
          }
        };
    Loop.Timer patience =
        context
            .loop()
            .schedule(
                STORE_WAIT_MS,
                () -> {
                  if (accounts != Accounts.UNKNOWN) {
                    once.run();
                  }
                });
    lookForAccounts(
        () -> {
          patience.cancel();
          once.run();
        });
  }

  private void lookForAccounts(Runnable then) {
    context.readStore(
        "look for accounts",
        AccountTable::hasAny,
        any -> {
          accounts = any || accounts == Accounts.SOME ? Accounts.SOME : Accounts.NONE;
          then.run();
        },
        failure -> then.run());
  }

  private void judgeByAccounts(Runnable onTrusted, Consumer<Refusal> onRefusal) {
    switch (accounts) {
      case NONE -> onTrusted.run();
      case SOME -> onRefusal.accept(mayBePublic("it has password accounts"));
      case UNKNOWN ->
          onRefusal.accept(refusal(Reason.UNAVAILABLE, "the database is down or overloaded"));
    }
  }

  private static Refusal mayBePublic(String sign) {
    return needsKey("the world may be public (" + sign + ")");
  }

  private static Refusal needsKey(String cause) {
    return refusal(Reason.NOT_TRUSTED, "the bot key is needed, since " + cause);
  }
}
