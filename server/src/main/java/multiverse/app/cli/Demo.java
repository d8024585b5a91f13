package multiverse.app.cli;

import java.io.IOException;
import java.util.List;
import multiverse.app.process.ProcessName;
import org.jspecify.annotations.Nullable;

/** A world and its bots, which end together: when the bots do, or on Ctrl-C. */
final class Demo {
  private final LocalWorld world;
  private @Nullable Process bots;
  private boolean ending;

  Demo(LocalWorld world) {
    this.world = world;
  }

  /**
   * Returns when the bots have ended. The JVM's exit then stops the world, and takes their code.
   */
  void run(List<ProcessName> processes, List<String> botArguments)
      throws IOException, InterruptedException {
    if (world.isRunning()) {
      throw new LaunchException(
          "a world is already running: stop it, or run bin/multisimple.sh 150 against it");
    }
    Runtime.getRuntime().addShutdownHook(new Thread(this::end, "end-demo"));
    Process started;
    // Ctrl-C waits for this, so that no process is left half started.
    synchronized (this) {
      if (ending) {
        return;
      }
      world.start(processes);
      Status.printPageAddress();
      System.out.println("Starting the bots. Ctrl-C stops everything.");
      started = BotLauncher.start("multisimple.sh", world.settings(), botArguments);
      bots = started;
    }
    started.waitFor();
  }

  private synchronized void end() {
    ending = true;
    if (bots == null) {
      return;
    }
    try {
      bots.destroy();
      int botsCode = bots.waitFor();
      Runtime.getRuntime().halt(world.stop() ? botsCode : 1);
    } catch (IOException | InterruptedException e) {
      System.err.println("cannot stop the world: " + e);
      Runtime.getRuntime().halt(1);
    }
  }
}
