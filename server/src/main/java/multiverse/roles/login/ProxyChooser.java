package multiverse.roles.login;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import multiverse.cluster.membership.MemberIds;
import multiverse.cluster.membership.Membership;
import multiverse.cluster.messages.Member;
import multiverse.cluster.messages.ProxyProbe;
import multiverse.cluster.messages.Topics;
import multiverse.cluster.reliable.GroupRequest;
import multiverse.platform.role.RoleContext;
import org.jspecify.annotations.Nullable;

/**
 * Chooses each character's proxy among those that have answered since its client asked. Heartbeats
 * would name a dead one for half a lease. All who ask during one probe share the next.
 */
final class ProxyChooser {
  private static final long REPEAT_MS = 100;

  /** After this long, a proxy that has answered is better than one that has not. */
  private static final long PATIENCE_MS = 500;

  private static final long TIMEOUT_MS = 5000;

  private record Waiter(long oid, Consumer<Optional<Member>> onChosen) {}

  private final RoleContext context;
  private final Membership membership;
  private List<Waiter> waiting = new ArrayList<>();
  private @Nullable GroupRequest<ProxyProbe> open;
  private long number;
  private long worldAnswerDelayMs;

  ProxyChooser(RoleContext context, Membership membership) {
    this.context = context;
    this.membership = membership;
  }

  void start() {
    context
        .bus()
        .subscribe(
            Topics.probeAnswers(membership.id()),
            answer -> {
              if (open != null && answer.getNumber() == number) {
                open.onAnswer(answer.getProxy(), answer);
              }
            });
  }

  /** The choice is empty if no proxy answers. */
  void choose(long oid, Consumer<Optional<Member>> onChosen) {
    waiting.add(new Waiter(oid, onChosen));
    if (open == null) {
      probe();
    }
  }

  /** How long the slowest world manager takes to answer, by the last probe. */
  long worldAnswerDelayMs() {
    return worldAnswerDelayMs;
  }

  private void probe() {
    List<Waiter> served = waiting;
    waiting = new ArrayList<>();
    ProxyProbe probe =
        ProxyProbe.newBuilder().setAsker(membership.id()).setNumber(++number).build();
    long startMs = context.clock().nowMs();
    GroupRequest<ProxyProbe> request =
        new GroupRequest<>(context.loop(), () -> serving().stream().map(Member::getId).toList());
    open = request;
    request.start(
        TIMEOUT_MS,
        REPEAT_MS,
        () -> {
          if (context.clock().nowMs() - startMs >= PATIENCE_MS && !answering(request).isEmpty()) {
            request.end();
          } else {
            context.bus().publish(Topics.PROXY_PROBES, probe);
          }
        },
        () -> finish(served, request));
  }

  private void finish(List<Waiter> served, GroupRequest<ProxyProbe> request) {
    List<Member> proxies = answering(request);
    worldAnswerDelayMs =
        request.answers().values().stream()
            .mapToLong(ProxyProbe::getWorldAnswerDelayMs)
            .max()
            .orElse(0);
    open = null;
    if (!waiting.isEmpty()) {
      probe();
    }
    for (Waiter waiter : served) {
      waiter.onChosen.accept(
          proxies.isEmpty() ? Optional.empty() : Optional.of(MemberIds.pick(proxies, waiter.oid)));
    }
  }

  private List<Member> answering(GroupRequest<ProxyProbe> request) {
    return serving().stream()
        .filter(proxy -> request.answers().containsKey(proxy.getId()))
        .toList();
  }

  private List<Member> serving() {
    return membership.serving(Member.Kind.PROXY);
  }
}
