package multiverse.roles.mob;

import org.jspecify.annotations.Nullable;

/**
 * Something that a mob does over time. Each step looks at where the body really is, so an activity
 * may be stepped early, and carries on after an interruption or a teleport.
 */
public interface Activity {
  long DONE = Long.MIN_VALUE;
  long NEVER = Long.MAX_VALUE;

  /** Returns when the next step is due, or {@link #DONE}. */
  long step(long nowMs);

  /** What a script that yielded it is sent when it is done. */
  default @Nullable Object result() {
    return null;
  }

  /** It will not be stepped again. */
  default void abandon() {}
}
