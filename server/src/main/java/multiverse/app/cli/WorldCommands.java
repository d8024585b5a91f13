package multiverse.app.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import multiverse.app.process.ProcessName;
import multiverse.app.process.ProcessName.Kind;
import multiverse.app.process.ProcessSettings;
import multiverse.app.process.ReloadFiles;
import multiverse.app.process.RunFiles;
import multiverse.app.process.ServerProcess;
import multiverse.game.accounts.AccountSettings;
import multiverse.game.instances.Reloading;
import multiverse.settings.Folders;
import multiverse.settings.Settings;
import multiverse.store.Backup;
import org.jspecify.annotations.Nullable;

/**
 * What the commands that start, stop and tend a world do and say. Each returns whether it went
 * well.
 */
final class WorldCommands {
  private final LocalWorld world;
  private final WorldOptions options;
  private final boolean foreground;

  WorldCommands(LocalWorld world, WorldOptions options, boolean foreground) {
    this.world = world;
    this.options = options;
    this.foreground = foreground;
  }

  boolean start(List<ProcessName> processes) throws IOException, InterruptedException {
    if (foreground) {
      runHere(Kind.WORLD.unnumbered(), options.settings());
    } else {
      world.start(processes);
      Settings settings = world.settings();
      System.out.println(
          "Ready for logins at "
              + settings.get(ProcessSettings.BIND_ADDRESS)
              + ":"
              + settings.get(ProcessSettings.LOGIN_PORT));
      Status.printPageAddress();
    }
    return true;
  }

  boolean startMaster() throws IOException, InterruptedException {
    if (world.isRunning()) {
      throw new LaunchException(
          "something already runs from " + Folders.var() + ": a master needs an MV_VAR of its own");
    } else if (foreground) {
      runHere(Kind.MASTER.unnumbered(), options.settings());
    } else {
      world.start(List.of(Kind.MASTER.unnumbered()));
      System.out.println(
          "Ready for passwords on port " + world.settings().get(AccountSettings.MASTER_PORT));
    }
    return true;
  }

  /** Without a name, the process takes the first that is free. */
  boolean add(Kind kind, @Nullable ProcessName name) throws IOException, InterruptedException {
    Settings settings = world.clusterSettings();
    ProcessName chosen = name == null ? world.freeName(kind) : name;
    if (foreground) {
      runHere(chosen, settings);
    } else {
      world.add(chosen);
    }
    return true;
  }

  boolean stop() throws IOException, InterruptedException {
    if (!world.isRunning()) {
      System.out.println("The world is not running");
    }
    return world.stop();
  }

  /** Brings back the processes that ran, unless a cluster is asked for or none ran. */
  boolean restart(List<ProcessName> asked) throws IOException, InterruptedException {
    List<ProcessName> listed = listed();
    return world.restart(listed.isEmpty() || asked.get(0).isInCluster() ? asked : listed);
  }

  boolean restartOneByOne() throws IOException, InterruptedException {
    List<ProcessName> listed = listed();
    if (listed.stream().noneMatch(ProcessName::isInCluster)) {
      throw new LaunchException("a rolling restart needs a running cluster");
    }
    return world.roll(listed);
  }

  boolean reload() throws IOException, InterruptedException {
    if (!world.isRunning()) {
      throw new LaunchException("the world is not running");
    }
    Reloading.Result result =
        ReloadFiles.ask()
            .orElseThrow(() -> new LaunchException("no process of the world answered"));
    (result.ok() ? System.out : System.err).println(result.text());
    return result.ok();
  }

  boolean backUp(Path copy) throws IOException {
    Settings settings = world.settings();
    Backup.write(settings, ProcessSettings.defaultDatabase(settings), copy);
    System.out.println("Wrote " + copy);
    return true;
  }

  private static List<ProcessName> listed() throws IOException {
    return RunFiles.list().stream().map(RunFiles::name).toList();
  }

  private static void runHere(ProcessName process, Settings settings)
      throws IOException, InterruptedException {
    ProcessSettings.check(settings).forEach(warning -> System.err.println("warning: " + warning));
    new ServerProcess(process, settings).run();
  }
}
