package multiverse.roles.proxy.limits;

import java.util.ArrayDeque;
import java.util.function.Consumer;
import multiverse.cluster.messages.Input;
import multiverse.cluster.messages.Placements;
import multiverse.platform.role.RoleContext;

/**
 * Keeps a move that is dated ahead until its time, and the player's later inputs behind it. Before
 * its start a motion would put the player on a line that it never walked.
 */
public final class EarlyMoves {
  /** A move that is dated further ahead waits this long, and then counts from that moment. */
  private static final long MAX_LEAD_MS = 250;

  private record Waiting(Input.Builder input, long dueMs) {}

  private final RoleContext context;
  private final Consumer<Input.Builder> toWorld;
  private final ArrayDeque<Waiting> waiting = new ArrayDeque<>(0);
  private long lastMoveMs;

  public EarlyMoves(RoleContext context, Consumer<Input.Builder> toWorld) {
    this.context = context;
    this.toWorld = toWorld;
  }

  public void pass(Input.Builder input) {
    long nowMs = context.clock().nowMs();
    long dueMs = lastMoveMs;
    if (input.hasMove()) {
      long startMs = input.getMove().getMotion().getStartMs();
      lastMoveMs = Math.max(nowMs, Math.min(startMs, nowMs + MAX_LEAD_MS));
      dueMs = lastMoveMs - Placements.CLOCK_ERROR_MS;
    }
    if (waiting.isEmpty() && dueMs <= nowMs) {
      toWorld.accept(input);
    } else {
      waiting.add(new Waiting(input, dueMs));
      if (waiting.size() == 1) {
        release();
      }
    }
  }

  /** The link has ended, so the moves will not happen. Everything else goes on at once. */
  public void close() {
    while (!waiting.isEmpty()) {
      Input.Builder input = waiting.remove().input;
      if (!input.hasMove()) {
        toWorld.accept(input);
      }
    }
  }

  private void release() {
    while (!waiting.isEmpty()) {
      long waitMs = waiting.element().dueMs - context.clock().nowMs();
      // A longer wait means that the clock has been set back.
      if (waitMs > 0 && waitMs <= MAX_LEAD_MS) {
        context.loop().schedule(waitMs, this::release);
        return;
      }
      toWorld.accept(waiting.remove().input);
    }
  }
}
