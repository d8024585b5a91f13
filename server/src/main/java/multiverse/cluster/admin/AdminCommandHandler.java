package multiverse.cluster.admin;

import com.google.common.base.Throwables;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import multiverse.cluster.messages.AdminCommand;
import multiverse.cluster.messages.AdminReply;
import multiverse.platform.bus.Bus;
import multiverse.platform.role.Loop;
import multiverse.time.Clock;

/** Carries out each command that is for this process once, and answers as often as it is asked. */
public final class AdminCommandHandler {
  private static final long MEMORY_MS = 2 * AdminCommandSender.TIMEOUT_MS;

  private final String process;
  private final Loop loop;
  private final Bus bus;
  private final Clock clock;
  private final List<AdminCommandTarget> targets;
  private final Map<Long, CompletableFuture<AdminReply>> answersById = new HashMap<>();

  public AdminCommandHandler(
      String process, Loop loop, Bus bus, Clock clock, List<AdminCommandTarget> targets) {
    this.process = process;
    this.loop = loop;
    this.bus = bus;
    this.clock = clock;
    this.targets = targets;
  }

  /** Any thread may call it. */
  public void open() {
    loop.execute(() -> bus.subscribe(AdminCommandSender.COMMANDS, this::onCommand));
  }

  private void onCommand(AdminCommand command) {
    if (!command.getProcess().isEmpty() && !command.getProcess().equals(process)) {
      return;
    }
    CompletableFuture<AdminReply> known = answersById.get(command.getId());
    if (known == null) {
      CompletableFuture<AdminReply> answer = carryOut(command);
      answersById.put(command.getId(), answer);
      // Asking again does no harm, so such an answer, which may be long, is not kept.
      boolean onlyAsks = command.hasWho() || command.hasInspect() || command.hasStats();
      var unused =
          answer.thenAcceptAsync(
              done -> {
                bus.publish(AdminCommandSender.ANSWERS, done);
                loop.schedule(onlyAsks ? 0 : MEMORY_MS, () -> answersById.remove(command.getId()));
              },
              loop);
    } else if (known.isDone()) {
      bus.publish(AdminCommandSender.ANSWERS, known.join());
    }
  }

  private CompletableFuture<AdminReply> carryOut(AdminCommand command) {
    return AdminCommandTarget.executeAll(targets, command)
        .exceptionally(
            failure ->
                AdminReply.newBuilder()
                    .setError(Throwables.getRootCause(failure).toString())
                    .build())
        .thenApply(
            done ->
                done.toBuilder()
                    .setId(command.getId())
                    .setProcess(process)
                    .setTimeMs(clock.nowMs())
                    .build());
  }
}
