package multiverse.mob;

import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Stands and looks until it finds something, which is the result, or its time is up. */
final class Lookout implements Activity {
  private final Body body;
  private final LongFunction<@Nullable Object> look;
  private final long endMs;
  private @Nullable Object found;

  Lookout(Body body, LongFunction<@Nullable Object> look, long endMs) {
    this.body = body;
    this.look = look;
    this.endMs = endMs;
  }

  @Override
  public long step(long nowMs) {
    body.halt(nowMs);
    found = look.apply(nowMs);
    return found != null || nowMs >= endMs ? DONE : Math.min(endMs, nowMs + Senses.LOOK_MS);
  }

  @Override
  public @Nullable Object result() {
    return found;
  }
}
