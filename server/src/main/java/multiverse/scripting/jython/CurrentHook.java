package multiverse.scripting.jython;

import java.util.function.Supplier;
import multiverse.game.hooks.Hook;
import multiverse.roles.world.hooks.HookContext;
import org.jspecify.annotations.Nullable;
import org.python.core.Py;

/** Knows which hook this thread is running, since the script's calls do not say. */
final class CurrentHook {
  private static final ThreadLocal<@Nullable HookContext> CURRENT = new ThreadLocal<>();

  private CurrentHook() {}

  static HookContext get() {
    HookContext current = CURRENT.get();
    if (current == null) {
      throw Py.RuntimeError(
          "only a hook can do this: top-level code declares, behaviours use mob.call(), and"
              + " on_create only sets properties");
    }
    return current;
  }

  static Hook.Step run(HookContext hook, Supplier<Hook.Step> step) {
    CURRENT.set(hook);
    try {
      return step.get();
    } finally {
      // Removing the entry would make a weak reference for each run.
      CURRENT.set(null);
    }
  }
}
