package multiverse.roles.social.dispatch;

import java.util.function.Consumer;
import java.util.function.Function;
import multiverse.cluster.messages.SocialItem;
import multiverse.game.hooks.Declined;
import multiverse.platform.role.RoleContext;
import multiverse.protocol.Reason;
import multiverse.protocol.SocialReply;
import multiverse.protocol.SocialRequest;
import multiverse.tracing.Step;
import org.jdbi.v3.core.Handle;

/** A player's request, which is to be answered once. */
public final class Call {
  private final RoleContext context;
  private final SocialMetrics metrics;
  private final OnlinePlayer player;
  private final SocialItem item;
  private final Step step;
  private boolean answered;

  Call(RoleContext context, SocialMetrics metrics, OnlinePlayer player, SocialItem item) {
    this.context = context;
    this.metrics = metrics;
    this.player = player;
    this.item = item;
    step = context.requests().handle("social", request().getBodyCase(), item.getTraceparent());
    metrics.openRequests.incrementAndGet();
  }

  public OnlinePlayer player() {
    return player;
  }

  public SocialRequest request() {
    return item.getRequest();
  }

  /** True if a social role that has since failed may have carried it out already. */
  public boolean isRepeat() {
    return item.getRepeat();
  }

  public void reply() {
    reply(SocialReply.newBuilder());
  }

  public void reply(SocialReply.Builder reply) {
    if (!answered) {
      answered = true;
      metrics.openRequests.decrementAndGet();
      step.end(reply.getError().isEmpty() ? null : reply.getError());
      player.stream.send(
          SocialItem.newBuilder()
              .setCall(item.getCall())
              .setReply(reply.setId(request().getId()))
              .build());
    }
  }

  public void refuse(Reason reason, String error) {
    metrics.refusalsByReason.add(reason);
    reply(SocialReply.newBuilder().setReason(reason).setError(error));
  }

  /** Runs a step of the request, and refuses it if the step throws Declined. */
  public void attempt(Runnable work) {
    try {
      work.run();
    } catch (Declined declined) {
      refuse(Reason.BAD_REQUEST, declined.toString());
    }
  }

  /**
   * Runs work in the store, and {@code onCommit} here. Either may throw Declined to refuse the
   * request. The work must throw before it writes anything. It is not rolled back, because it
   * shares its transaction with other calls.
   */
  public <T> void inStore(String callName, Function<Handle, T> work, Consumer<T> onCommit) {
    context.inStore(callName, withNextStep(work, onCommit), this::attempt, this::onStoreFailure);
  }

  /** As {@link #inStore}, for a change that must outlast a power cut once it is acknowledged. */
  public <T> void inStoreDurably(String callName, Function<Handle, T> work, Consumer<T> onDurable) {
    context.inStoreDurably(
        callName, withNextStep(work, onDurable), this::attempt, this::onStoreFailure);
  }

  private <T> Function<Handle, Runnable> withNextStep(Function<Handle, T> work, Consumer<T> next) {
    return db -> {
      try {
        T result = work.apply(db);
        return () -> next.accept(result);
      } catch (Declined declined) {
        return () -> refuse(Reason.BAD_REQUEST, declined.toString());
      }
    };
  }

  public void onStoreFailure(Throwable failure) {
    refuse(Reason.UNAVAILABLE, "The database is down or overloaded");
  }
}
