package multiverse.cluster.admin;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import multiverse.cluster.messages.AdminCommand;
import multiverse.cluster.messages.AdminReply;
import multiverse.cluster.reliable.GroupRequest;
import multiverse.platform.bus.Bus;
import multiverse.platform.bus.Topic;
import multiverse.platform.role.Loop;

/** Sends commands, and repeats each until every process has answered. Any thread may call it. */
public final class AdminCommandSender {
  static final Topic<AdminCommand> COMMANDS = new Topic<>("orders", AdminCommand.parser());
  static final Topic<AdminReply> ANSWERS = new Topic<>("orderanswers", AdminReply.parser());
  static final long TIMEOUT_MS = 20_000;

  private static final long REPEAT_MS = 500;

  /** By the processes' names. {@code failures} has a line for each that failed or kept silent. */
  public record Answers(List<AdminReply> executed, List<String> failures) {
    public int count() {
      return executed.stream().flatMap(a -> a.getCountsList().stream()).mapToInt(n -> n).sum();
    }
  }

  private final Loop loop;
  private final Bus bus;
  private final RandomGenerator ids;
  private final Supplier<Set<String>> liveProcesses;

  public AdminCommandSender(
      Loop loop, Bus bus, RandomGenerator ids, Supplier<Set<String>> liveProcesses) {
    this.loop = loop;
    this.bus = bus;
    this.ids = ids;
    this.liveProcesses = liveProcesses;
  }

  public Set<String> processes() {
    return new TreeSet<>(liveProcesses.get());
  }

  public CompletableFuture<Answers> send(AdminCommand.Builder command) {
    return sendAfter(0, command);
  }

  public CompletableFuture<Answers> sendAfter(long delayMs, AdminCommand.Builder command) {
    CompletableFuture<Answers> result = new CompletableFuture<>();
    loop.execute(
        () -> loop.schedule(delayMs, () -> start(command.setId(ids.nextLong()).build(), result)));
    return result;
  }

  private void start(AdminCommand command, CompletableFuture<Answers> result) {
    Set<String> asked = command.getProcess().isEmpty() ? processes() : Set.of(command.getProcess());
    GroupRequest<AdminReply> request = new GroupRequest<>(loop, () -> asked);
    request.listen(
        bus,
        ANSWERS,
        answer -> {
          if (answer.getId() == command.getId()) {
            request.onAnswer(answer.getProcess(), answer);
          }
        });
    request.start(
        TIMEOUT_MS,
        REPEAT_MS,
        () -> publish(command, request),
        () -> result.complete(summarize(request)));
  }

  /** A process whose heartbeats have stopped is not worth waiting for. */
  private void publish(AdminCommand command, GroupRequest<AdminReply> request) {
    if (request.missing().stream().anyMatch(liveProcesses.get()::contains)) {
      bus.publish(COMMANDS, command);
    } else {
      request.end();
    }
  }

  private static Answers summarize(GroupRequest<AdminReply> request) {
    List<AdminReply> executed = new ArrayList<>();
    List<String> failures = new ArrayList<>();
    for (AdminReply answer : request.answers().values()) {
      if (answer.getError().isEmpty()) {
        executed.add(answer);
      } else {
        failures.add(answer.getProcess() + " failed: " + answer.getError());
      }
    }
    request.missing().forEach(process -> failures.add(process + " did not answer"));
    return new Answers(executed, failures);
  }
}
