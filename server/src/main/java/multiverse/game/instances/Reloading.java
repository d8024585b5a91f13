package multiverse.game.instances;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import multiverse.cluster.messages.Reload;
import multiverse.cluster.messages.ReloadAnswer;
import multiverse.cluster.messages.Topics;
import multiverse.platform.bus.Bus;
import multiverse.platform.role.Loop;

/** One reload, as the process that asked for it follows it. */
public final class Reloading {
  /** {@code text} is for a person: who runs the new script, or why not. */
  public record Result(boolean ok, String text) {}

  public static final long TIMEOUT_MS = 90_000;

  private static final long REPEAT_MS = 500;

  private final Map<String, String> errorsByRole = new TreeMap<>();
  private final Supplier<Set<String>> roles;
  private final CompletableFuture<Result> result = new CompletableFuture<>();

  private Reloading(Supplier<Set<String>> roles) {
    this.roles = roles;
  }

  /** Call on the bus's loop. {@code roles} names the live ones that run the script. */
  public static CompletableFuture<Result> start(
      Loop loop, Bus bus, long id, Supplier<Set<String>> roles) {
    Reloading reloading = new Reloading(roles);
    Bus.Subscription answers =
        bus.subscribe(
            Topics.RELOAD_ANSWERS,
            answer -> {
              if (answer.getId() == id) {
                reloading.onAnswer(answer);
              }
            });
    Runnable ask = () -> bus.publish(Topics.RELOADS, Reload.newBuilder().setId(id).build());
    Loop.Timer repeats = loop.every(REPEAT_MS, ask);
    Loop.Timer deadline = loop.schedule(TIMEOUT_MS, reloading::finish);
    ask.run();
    return reloading.result.whenComplete(
        (result, failure) -> {
          answers.cancel();
          repeats.cancel();
          deadline.cancel();
        });
  }

  private void onAnswer(ReloadAnswer answer) {
    errorsByRole.put(answer.getRole(), answer.getError());
    if (errorsByRole.keySet().containsAll(roles.get())) {
      finish();
    }
  }

  private void finish() {
    roles.get().forEach(role -> errorsByRole.putIfAbsent(role, "No answer came"));
    Map<String, List<String>> rolesByError = new TreeMap<>();
    errorsByRole.forEach(
        (role, error) ->
            rolesByError.computeIfAbsent(error, unused -> new ArrayList<>()).add(role));
    List<String> lines = new ArrayList<>();
    rolesByError.forEach(
        (error, names) ->
            lines.add(
                (error.isEmpty() ? "Reloaded in " : error + "\nThe last good script still runs in ")
                    + String.join(", ", names)));
    result.complete(
        new Result(
            rolesByError.keySet().equals(Set.of("")),
            lines.isEmpty() ? "No world manager or mob role was heard" : String.join("\n", lines)));
  }
}
