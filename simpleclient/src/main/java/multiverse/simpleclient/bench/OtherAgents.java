package multiverse.simpleclient.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import multiverse.settings.Folders;

/** The processes that carry the bots for which this one has no descriptors. */
final class OtherAgents implements AutoCloseable {
  private static final long LEAVE_S = 60;

  private final List<Process> processes = new ArrayList<>();

  /** Its output goes to the log, since the leader reports for all. */
  void start(List<String> arguments, Path log) throws IOException {
    List<String> command =
        new ArrayList<>(List.of(Folders.home().resolve("bin/multisimple.sh").toString()));
    command.addAll(arguments);
    ProcessBuilder builder = new ProcessBuilder(command);
    // JAVA_FLAGS are for the world.
    builder.environment().remove("JAVA_FLAGS");
    processes.add(builder.redirectErrorStream(true).redirectOutput(log.toFile()).start());
  }

  @Override
  public void close() {
    processes.forEach(Process::destroy);
    for (Process process : processes) {
      process.onExit().completeOnTimeout(process, LEAVE_S, TimeUnit.SECONDS).join();
      process.destroyForcibly();
    }
  }
}
