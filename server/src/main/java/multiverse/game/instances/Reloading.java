package multiverse.game.instances;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import multiverse.cluster.messages.Reload;
import multiverse.cluster.messages.Topics;
import multiverse.cluster.reliable.GroupRequest;
import multiverse.platform.bus.Bus;
import multiverse.platform.role.Loop;

/** Asks every role that runs the world's script to load it again, and reports how that went. */
public final class Reloading {
  /** {@code text} is for a person: who runs the new script, or why not. */
  public record Result(boolean ok, String text) {}

  public static final long TIMEOUT_MS = 90_000;

  private static final long REPEAT_MS = 500;

  private Reloading() {}

  /** Call on the bus's loop. {@code roles} names the live ones that run the script. */
  public static CompletableFuture<Result> start(
      Loop loop, Bus bus, long id, Supplier<Set<String>> roles) {
    CompletableFuture<Result> result = new CompletableFuture<>();
    GroupRequest<String> request = new GroupRequest<>(loop, roles);
    request.listen(
        bus,
        Topics.RELOAD_ANSWERS,
        answer -> {
          if (answer.getId() == id) {
            request.onAnswer(answer.getRole(), answer.getError());
          }
        });
    request.start(
        TIMEOUT_MS,
        REPEAT_MS,
        () -> bus.publish(Topics.RELOADS, Reload.newBuilder().setId(id).build()),
        () -> result.complete(summarize(request)));
    return result;
  }

  private static Result summarize(GroupRequest<String> request) {
    Map<String, String> errorsByRole = request.answers();
    request.missing().forEach(role -> errorsByRole.put(role, "No answer came"));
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
    return new Result(
        rolesByError.keySet().equals(Set.of("")),
        lines.isEmpty() ? "No world manager or mob role was heard" : String.join("\n", lines));
  }
}
