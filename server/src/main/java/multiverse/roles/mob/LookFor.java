package multiverse.roles.mob;

import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Stands and looks until it finds something, which is the result, or its time is up. */
public final class LookFor implements Activity {
  private final MobMovement movement;
  private final LongFunction<@Nullable Object> look;
  private final long endMs;
  private @Nullable Object found;

  public LookFor(MobMovement movement, LongFunction<@Nullable Object> look, long endMs) {
    this.movement = movement;
    this.look = look;
    this.endMs = endMs;
  }

  @Override
  public long step(long nowMs) {
    movement.halt(nowMs);
    found = look.apply(nowMs);
    return found != null || nowMs >= endMs ? DONE : Math.min(endMs, nowMs + MobPerception.LOOK_MS);
  }

  @Override
  public @Nullable Object result() {
    return found;
  }
}
