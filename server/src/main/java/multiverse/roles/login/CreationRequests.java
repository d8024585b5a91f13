package multiverse.roles.login;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import multiverse.cluster.membership.MemberIds;
import multiverse.cluster.membership.Membership;
import multiverse.cluster.messages.CreationAnswer;
import multiverse.cluster.messages.CreationRequest;
import multiverse.cluster.messages.Member;
import multiverse.cluster.messages.Topics;
import multiverse.cluster.reliable.GroupRequest;
import multiverse.platform.role.RoleContext;
import org.jspecify.annotations.Nullable;

/**
 * Has a world manager run the script's on_create hooks. A connection has one request at a time, so
 * the limit on handshakes bounds how many are open.
 */
final class CreationRequests {
  private static final long TIMEOUT_MS = 5000;
  private static final long RETRY_MS = 500;

  private final RoleContext context;
  private final Membership membership;
  private final Map<Long, GroupRequest<CreationAnswer>> open = new HashMap<>();
  private long lastId;

  CreationRequests(RoleContext context, Membership membership) {
    this.context = context;
    this.membership = membership;
  }

  void start() {
    context
        .bus()
        .subscribe(
            Topics.creationAnswers(membership.id()),
            answer -> {
              GroupRequest<CreationAnswer> request = open.get(answer.getId());
              if (request != null) {
                request.onAnswer("", answer);
              }
            });
  }

  /**
   * Answers at once in a world without such hooks. The answer is null if no world manager gave one.
   */
  void ask(CreationRequest.Builder asked, Consumer<@Nullable CreationAnswer> onAnswer) {
    List<Member> managers = membership.alive(Member.Kind.WORLD_MANAGER);
    if (managers.stream().noneMatch(Member::getHasCreationHook)) {
      onAnswer.accept(managers.isEmpty() ? null : CreationAnswer.getDefaultInstance());
      return;
    }
    CreationRequest message = asked.setAsker(membership.id()).setId(++lastId).build();
    GroupRequest<CreationAnswer> request = new GroupRequest<>(context.loop(), List::of);
    open.put(message.getId(), request);
    request.start(
        TIMEOUT_MS,
        RETRY_MS,
        () -> send(message),
        () -> {
          open.remove(message.getId());
          onAnswer.accept(request.answers().get(""));
        });
  }

  private void send(CreationRequest message) {
    List<Member> managers = membership.serving(Member.Kind.WORLD_MANAGER);
    if (!managers.isEmpty()) {
      context
          .bus()
          .publish(
              Topics.creationRequests(MemberIds.pick(managers, message.getAccountId()).getId()),
              message);
    }
  }
}
