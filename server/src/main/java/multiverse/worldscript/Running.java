package multiverse.worldscript;

import java.util.function.Supplier;
import multiverse.rules.Hook;
import multiverse.rules.Subject;
import org.jspecify.annotations.Nullable;
import org.python.core.Py;

/** Knows which entity's hook this thread is running, since the script's calls do not say. */
final class Running {
  @SuppressWarnings("ThreadLocalUsage") // One for each load of the script.
  private final ThreadLocal<@Nullable Subject> subject = new ThreadLocal<>();

  Subject subject() {
    Subject current = subject.get();
    if (current == null) {
      throw Py.RuntimeError(
          "only a hook can do this: top-level code declares, and behaviours use mob.call()");
    }
    return current;
  }

  Hook.Step as(Subject current, Supplier<Hook.Step> step) {
    subject.set(current);
    try {
      return step.get();
    } finally {
      subject.remove();
    }
  }
}
