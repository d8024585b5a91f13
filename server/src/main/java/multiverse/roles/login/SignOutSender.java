package multiverse.roles.login;

import com.google.common.base.Throwables;
import com.google.protobuf.MessageLite;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import multiverse.game.accounts.AccountSettings;
import multiverse.game.accounts.DeliveryCipher;
import multiverse.game.accounts.MasterSignOuts;
import multiverse.game.accounts.WorldLinks;
import multiverse.platform.role.RoleContext;
import multiverse.platform.text.OneLine;
import multiverse.protocol.Goodbye;
import multiverse.protocol.Refusal;
import multiverse.protocol.SignOutDelivery;
import multiverse.protocol.SignOutReceipt;
import multiverse.protocol.WorldAccess;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/**
 * Delivers the sign-outs of a master that runs alone to one of its worlds. The world says how far
 * it has got, so either may be down, or restored from a backup, and nothing is lost.
 */
final class SignOutSender {
  private static final Logger LOG = LogManager.getLogger();
  private static final long POLL_MS = 1000;

  /** How often a world that seems up to date is asked whether it still is. */
  private static final long RECHECK_MS = 60_000;

  /** In one outage, since whatever answers may word each refusal differently. */
  private static final int MAX_LOGGED_CAUSES = 10;

  private final RoleContext context;
  private final WorldLinks links;
  private final MasterMetrics metrics;
  private final DeliveryCipher cipher;
  private final String world;
  private final Deque<WorldAccess.Login> logins;
  private final Set<String> loggedCauses = new HashSet<>();

  /** Until the world has answered, no sign-out comes after it, and the delivery only asks. */
  private long receivedNumber = Long.MAX_VALUE;

  private long recheckAtMs = Long.MIN_VALUE;
  private boolean failing;

  SignOutSender(
      RoleContext context,
      WorldLinks links,
      MasterMetrics metrics,
      String world,
      List<WorldAccess.Login> logins) {
    this.context = context;
    this.links = links;
    this.metrics = metrics;
    this.world = world;
    this.logins = new ArrayDeque<>(logins);
    cipher = new DeliveryCipher(context.settings());
  }

  /** Goes on for as long as the role runs. */
  void poll() {
    long afterNumber = receivedNumber;
    boolean mustAsk = failing || context.clock().nowMs() >= recheckAtMs;
    context.readStore(
        "read sign-outs",
        db ->
            Optional.of(MasterSignOuts.read(db, afterNumber))
                .filter(batch -> mustAsk || batch.getSignOutsCount() > 0)
                .map(cipher::encrypt),
        delivery -> delivery.ifPresentOrElse(this::send, this::pollLater),
        failure -> pollLater());
  }

  private void send(SignOutDelivery delivery) {
    context.onLoop(
        links.ask(logins.element(), delivery),
        answer -> onAnswer(delivery, answer),
        failure -> onTrouble(Throwables.getRootCause(failure).toString()));
  }

  private void onAnswer(SignOutDelivery delivery, MessageLite answer) {
    if (answer instanceof Refusal refusal) {
      onTrouble(refusal.getText());
    } else if (!(answer instanceof SignOutReceipt receipt)) {
      onTrouble(answer instanceof Goodbye goodbye ? goodbye.getText() : "it is not a login port");
    } else if (!cipher.isGenuine(receipt, delivery)) {
      onTrouble("the answer is not signed with " + AccountSettings.MASTER_KEY.key());
    } else if (!receipt.getWorldId().equalsIgnoreCase(world)) {
      onTrouble("that is the address of the world " + receipt.getWorldId());
    } else {
      onReceipt(receipt.getNumber());
    }
  }

  private void onReceipt(long number) {
    if (failing) {
      failing = false;
      loggedCauses.clear();
      metrics.unreachableWorlds.decrementAndGet();
      LOG.info("The world {} is getting bans and other sign-outs", world);
    }
    boolean moved = number != receivedNumber;
    receivedNumber = number;
    recheckAtMs = context.clock().nowMs() + RECHECK_MS;
    context.loop().schedule(moved ? 0 : POLL_MS, this::poll);
  }

  private void onTrouble(String cause) {
    WorldAccess.Login login = logins.remove();
    logins.add(login);
    if (!failing) {
      failing = true;
      metrics.unreachableWorlds.incrementAndGet();
    }
    if (loggedCauses.size() < MAX_LOGGED_CAUSES && loggedCauses.add(cause)) {
      LOG.warn(
          "Bans and other sign-outs wait until the world {} answers at {}:{}: {}",
          world,
          login.getHost(),
          login.getPort(),
          OneLine.of(cause));
    }
    pollLater();
  }

  private void pollLater() {
    context.loop().schedule(POLL_MS, this::poll);
  }
}
