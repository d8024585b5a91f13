package multiverse.roles.login;

import java.util.Optional;
import java.util.function.Consumer;
import multiverse.cluster.messages.Member;
import multiverse.platform.role.RoleContext;
import multiverse.platform.role.RoleSettings;

/**
 * Has new logins wait while a world manager is behind. Otherwise a rush of them would take the CPU
 * from those who are playing, until their requests had to be refused.
 */
final class LoginDelay {
  private static final long MAX_ANSWER_DELAY_MS = 200;
  private static final long RETRY_MS = 250;
  private static final long MAX_WAIT_MS = 5000;

  /** The rest of a short timeout is for the login itself. */
  private static final double MAX_SHARE_OF_TIMEOUT = 0.25;

  private final RoleContext context;
  private final ProxyChooser proxies;
  private final LoginMetrics metrics;
  private final long maxWaitMs;

  /** Those who wait hold handshake permits, and must leave some for those who resume. */
  private final int maxWaiting;

  private int waitingCount;

  LoginDelay(RoleContext context, ProxyChooser proxies, LoginMetrics metrics) {
    this.context = context;
    this.proxies = proxies;
    this.metrics = metrics;
    long timeoutMs = context.settings().get(RoleSettings.HANDSHAKE_TIMEOUT_MS);
    maxWaitMs = Math.min(MAX_WAIT_MS, (long) (timeoutMs * MAX_SHARE_OF_TIMEOUT));
    maxWaiting =
        Math.min(
                context.settings().get(RoleSettings.MAX_HANDSHAKES),
                context.settings().get(RoleSettings.MAX_HANDSHAKES_PER_ADDRESS))
            / 2;
  }

  /** As {@link ProxyChooser#choose}, but once the world keeps up, or the wait has been too long. */
  void choose(long oid, Consumer<Optional<Member>> onChosen) {
    proxies.choose(
        oid,
        proxy -> {
          if (waitingCount < maxWaiting && mustWait(proxy, maxWaitMs)) {
            metrics.delayedLoginCount.increment();
            waitingCount++;
            chooseAgain(oid, onChosen, context.loop().nanoTime() + maxWaitMs * 1_000_000);
          } else {
            onChosen.accept(proxy);
          }
        });
  }

  private void chooseAgain(long oid, Consumer<Optional<Member>> onChosen, long deadlineNs) {
    Consumer<Optional<Member>> onChosenAgain =
        proxy -> {
          if (mustWait(proxy, (deadlineNs - context.loop().nanoTime()) / 1_000_000)) {
            chooseAgain(oid, onChosen, deadlineNs);
          } else {
            waitingCount--;
            onChosen.accept(proxy);
          }
        };
    context.loop().schedule(RETRY_MS, () -> proxies.choose(oid, onChosenAgain));
  }

  private boolean mustWait(Optional<Member> proxy, long timeLeftMs) {
    return proxy.isPresent()
        && timeLeftMs >= RETRY_MS
        && proxies.worldAnswerDelayMs() > MAX_ANSWER_DELAY_MS;
  }
}
