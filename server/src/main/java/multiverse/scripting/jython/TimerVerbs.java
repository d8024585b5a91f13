package multiverse.scripting.jython;

import java.util.Map;
import multiverse.cluster.messages.ScriptState;
import multiverse.game.hooks.Trigger;
import multiverse.protocol.Datum;
import multiverse.roles.world.entities.Entity;
import multiverse.roles.world.hooks.HookContext;
import multiverse.roles.world.hooks.PropertyRules;

/** The verbs that set and cancel an entity's timers, which are kept in its script state. */
final class TimerVerbs {
  private static final double MAX_TIMER_S = 365 * 86_400;
  private static final double MIN_PERIOD_S = 0.1;
  private static final int MAX_TIMERS = 32;
  private static final int MAX_TIMER_BYTES = 1024;

  private TimerVerbs() {}

  @Verb(
      value = {"seconds", "timer"},
      data = true)
  static void after(OwnEntity entity, Arguments given) {
    set(entity, given, Math.round(1000 * given.number("seconds", 0, MAX_TIMER_S)), 0);
  }

  @Verb(
      value = {"seconds", "timer"},
      data = true)
  static void every(OwnEntity entity, Arguments given) {
    long periodMs = Math.round(1000 * given.number("seconds", MIN_PERIOD_S, MAX_TIMER_S));
    set(entity, given, periodMs, periodMs);
  }

  @Verb
  static void cancel(OwnEntity own, String timer) {
    HookContext hook = own.hook();
    Entity entity = hook.present();
    if (entity.script.state().containsTimers(timer)) {
      hook.registry().amend(entity, entity.script.state().toBuilder().removeTimers(timer).build());
    }
  }

  /** Replaces any timer of that name. With a period of 0 it runs once. */
  private static void set(OwnEntity own, Arguments given, long delayMs, long periodMs) {
    HookContext hook = own.hook();
    String name = given.text("timer");
    Map<String, Datum> data = given.data();
    hook.requireHook(Trigger.Kind.TIMER, name);
    PropertyRules.requireWithin(MAX_TIMER_BYTES, "a timer's data", data);
    ScriptState.Timer.Builder timer =
        ScriptState.Timer.newBuilder().setDueMs(hook.nowMs() + delayMs).setPeriodMs(periodMs);
    Entity entity = hook.present();
    ScriptState.Builder scriptState =
        entity.script.state().toBuilder().putTimers(name, timer.putAllData(data).build());
    if (scriptState.getTimersCount() > MAX_TIMERS) {
      throw new IllegalStateException("an entity may have " + MAX_TIMERS + " timers");
    }
    hook.registry().amend(entity, scriptState.build());
  }
}
