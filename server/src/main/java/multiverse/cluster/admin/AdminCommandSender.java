package multiverse.cluster.admin;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import multiverse.cluster.messages.AdminCommand;
import multiverse.cluster.messages.AdminReply;
import multiverse.platform.bus.Bus;
import multiverse.platform.bus.Topic;
import multiverse.platform.role.Loop;

/** Gives commands, and repeats each until every process has answered. Any thread may call it. */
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

  public CompletableFuture<Answers> give(AdminCommand.Builder command) {
    return giveAfter(0, command);
  }

  public CompletableFuture<Answers> giveAfter(long delayMs, AdminCommand.Builder command) {
    CompletableFuture<Answers> result = new CompletableFuture<>();
    loop.schedule(delayMs, () -> new Round(command.setId(ids.nextLong()).build(), result).start());
    return result;
  }

  private final class Round {
    private final AdminCommand command;
    private final CompletableFuture<Answers> result;
    private final Set<String> expected;
    private final Map<String, AdminReply> heard = new TreeMap<>();
    private final List<Runnable> cleanUps = new ArrayList<>();

    Round(AdminCommand command, CompletableFuture<Answers> result) {
      this.command = command;
      this.result = result;
      expected = command.getProcess().isEmpty() ? processes() : Set.of(command.getProcess());
    }

    void start() {
      cleanUps.add(bus.subscribe(ANSWERS, this::onAnswer)::cancel);
      cleanUps.add(loop.every(REPEAT_MS, this::repeat)::cancel);
      cleanUps.add(loop.schedule(TIMEOUT_MS, this::finish)::cancel);
      bus.publish(COMMANDS, command);
    }

    private void onAnswer(AdminReply answer) {
      if (answer.getId() == command.getId()) {
        heard.putIfAbsent(answer.getProcess(), answer);
        if (silent().isEmpty()) {
          finish();
        }
      }
    }

    /** A process whose heartbeats have stopped is not worth waiting for. */
    private void repeat() {
      if (silent().stream().anyMatch(liveProcesses.get()::contains)) {
        bus.publish(COMMANDS, command);
      } else {
        finish();
      }
    }

    private List<String> silent() {
      return expected.stream().filter(process -> !heard.containsKey(process)).toList();
    }

    private void finish() {
      cleanUps.forEach(Runnable::run);
      List<AdminReply> executed = new ArrayList<>();
      List<String> failures = new ArrayList<>();
      for (AdminReply answer : heard.values()) {
        if (answer.getError().isEmpty()) {
          executed.add(answer);
        } else {
          failures.add(answer.getProcess() + " failed: " + answer.getError());
        }
      }
      silent().forEach(process -> failures.add(process + " did not answer"));
      result.complete(new Answers(executed, failures));
    }
  }
}
