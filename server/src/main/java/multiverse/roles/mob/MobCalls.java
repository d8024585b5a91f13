package multiverse.roles.mob;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import multiverse.cluster.messages.Input;
import multiverse.cluster.messages.ScriptStates;
import multiverse.game.hooks.Declined;
import multiverse.protocol.Datum;
import multiverse.protocol.Extension;
import org.jspecify.annotations.Nullable;

/** The calls that a mob's behaviour has made on its hooks, until they are answered. */
public final class MobCalls {
  private static final long LIFETIME_MS = 15_000;

  /** Stands until the answer comes. The result is that, as a Datum, or else a {@link Declined}. */
  private final class Call implements Activity {
    final long deadlineMs;
    @Nullable Object outcome;
    boolean awaited;

    Call(long deadlineMs) {
      this.deadlineMs = deadlineMs;
    }

    @Override
    public long step(long nowMs) {
      awaited = true;
      movement.halt(nowMs);
      return outcome != null || nowMs >= deadlineMs ? DONE : deadlineMs;
    }

    @Override
    public Object result() {
      return outcome != null
          ? outcome
          : new Declined("No answer came in " + LIFETIME_MS / 1000 + " s");
    }
  }

  private final MobMovement movement;
  private final Runnable wake;
  private final Map<Integer, Call> open = new LinkedHashMap<>(0);
  private int lastId;

  MobCalls(MobMovement movement, Runnable wake) {
    this.movement = movement;
    this.wake = wake;
  }

  /** Sends the call at once. The activity waits for its answer. */
  public Activity send(Extension message, long nowMs) {
    for (Iterator<Call> oldestFirst = open.values().iterator();
        oldestFirst.hasNext() && oldestFirst.next().deadlineMs < nowMs; ) {
      oldestFirst.remove();
    }
    lastId = lastId % Integer.MAX_VALUE + 1;
    Call call = new Call(nowMs + LIFETIME_MS);
    open.put(lastId, call);
    movement.send(Input.newBuilder().setExtension(message.toBuilder().setId(lastId)));
    return call;
  }

  void onAnswer(Extension answer) {
    end(
        answer.getId(),
        answer.getError().isEmpty() && !answer.getDeclined()
            ? answer.getFieldsOrDefault(ScriptStates.ANSWER_FIELD, Datum.getDefaultInstance())
            : new Declined(answer.getError()));
  }

  void onInDoubt(Extension call) {
    end(call.getId(), new Declined("A world manager failed while the call was running"));
  }

  private void end(int id, Object outcome) {
    Call call = open.remove(id);
    if (call != null) {
      call.outcome = outcome;
      if (call.awaited) {
        wake.run();
      }
    }
  }
}
