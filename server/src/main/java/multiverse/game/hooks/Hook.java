package multiverse.game.hooks;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import multiverse.protocol.Datum;
import multiverse.script.ScriptException;

/** A function of the world's script. It may pause, to wait for a request. */
public interface Hook {
  /** What a run acts on. The world manager defines it, in a higher layer. */
  interface Context {}

  /** How far a run of a hook has come. */
  sealed interface Step {}

  /** The answer is null if it gave none. */
  record Done(Datum answer) implements Step {}

  /** {@code next} is called once the request is complete, or else {@code abandon}. */
  record Waiting(CompletableFuture<?> request, Supplier<Step> next, Runnable abandon)
      implements Step {}

  /** For logs and metrics. */
  String name();

  /** Where the function starts, for a fault that has no line of its own. */
  ScriptException fault(String reason);

  /** A command's data is its {@code text}. Steps throw Declined, or whatever the script raises. */
  Step start(Context context, Map<String, Datum> data);
}
