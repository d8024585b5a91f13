package multiverse.app.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import multiverse.app.process.ProcessName;
import multiverse.app.process.ProcessSettings;
import multiverse.app.process.RunFiles;
import multiverse.app.process.RunFiles.Phase;
import multiverse.logging.Logs;
import multiverse.settings.SettingException;
import multiverse.settings.Settings;

/** Starts server processes in the background, and stops them. */
final class Supervisor {
  private static final long EXIT_MARGIN_MS = 5000;

  private final boolean verbose;

  Supervisor(boolean verbose) {
    this.verbose = verbose;
  }

  /** Returns once all are ready. If one is not, ends them all and throws with the cause. */
  void start(Map<RunFiles, WorldOptions> processes) throws IOException, InterruptedException {
    Map<RunFiles, Process> children = new LinkedHashMap<>();
    long timeoutMs = 0;
    for (Map.Entry<RunFiles, WorldOptions> process : processes.entrySet()) {
      timeoutMs =
          Math.max(
              timeoutMs, process.getValue().settings().get(ProcessSettings.STARTUP_TIMEOUT_MS));
      children.put(process.getKey(), launch(process.getKey(), process.getValue()));
    }
    try {
      if (!Wait.until(timeoutMs, () -> notReady(children).isEmpty())) {
        throw new LaunchException(
            "not ready after "
                + timeoutMs / 1000
                + " s: "
                + String.join(", ", notReady(children))
                + ". See "
                + Logs.folder());
      }
    } catch (LaunchException e) {
      children.values().forEach(Process::destroy);
      for (Process child : children.values()) {
        if (!child.waitFor(EXIT_MARGIN_MS, TimeUnit.MILLISECONDS)) {
          child.destroyForcibly().waitFor();
        }
      }
      throw e;
    }
    for (Map.Entry<RunFiles, Process> child : children.entrySet()) {
      System.out.println("Started " + child.getKey().name() + ", pid " + child.getValue().pid());
    }
  }

  /**
   * Signals the processes together. Returns false, having said why, if one did not stop cleanly.
   */
  boolean stop(List<RunFiles> processes, WorldOptions given, boolean drain)
      throws IOException, InterruptedException {
    List<RunFiles> signalled = new ArrayList<>();
    for (RunFiles files : processes) {
      Optional<ProcessHandle> process = files.process();
      if (process.isPresent()) {
        if (!drain) {
          Files.writeString(files.noDrainFlag(), "");
        }
        if (!process.get().destroy() && process.get().isAlive()) {
          throw new LaunchException(
              "not allowed to stop " + files.name() + ", pid " + process.get().pid());
        }
        signalled.add(files);
      }
    }
    boolean clean = true;
    for (RunFiles files : signalled) {
      clean &= awaitExit(files, stopTimeoutMs(given.over(files), drain));
    }
    return clean;
  }

  private Process launch(RunFiles files, WorldOptions options) throws IOException {
    files.forgetState();
    options.record(files);
    ProcessName name = files.name();
    // JConsole shows these arguments, so the name comes first.
    List<String> command =
        List.of(
            Programs.launcher("multiverse.sh"),
            "--name=" + name,
            "--foreground",
            name.kind() == ProcessName.Kind.WORLD ? "start" : name.kind().unnumbered().text(),
            "@" + files.arguments());
    if (verbose) {
      System.out.println(
          "Running " + String.join(" ", command) + "\nIts log is " + Logs.file(name.text()));
    }
    return Programs.detach(name.text(), command);
  }

  private static List<String> notReady(Map<RunFiles, Process> children) throws IOException {
    List<String> waiting = new ArrayList<>();
    for (Map.Entry<RunFiles, Process> child : children.entrySet()) {
      String name = child.getKey().name().text();
      boolean ended = !child.getValue().isAlive();
      RunFiles.State state = child.getKey().state();
      if (state.phase() == Phase.FAILED || ended) {
        throw new LaunchException(
            name
                + " did not start: "
                + (state.phase() == Phase.FAILED ? state.detail() : Programs.outputTail(name)));
      }
      if (state.phase() != Phase.RUNNING) {
        waiting.add(state.detail().isEmpty() ? name : name + " (" + state.detail() + ")");
      }
    }
    return waiting;
  }

  /** A mistake made in the settings since the start must not keep a world from stopping. */
  private static long stopTimeoutMs(WorldOptions options, boolean drain) {
    try {
      return stopTimeoutMs(options.settings(), drain);
    } catch (SettingException e) {
      return stopTimeoutMs(Settings.DEFAULTS, drain);
    }
  }

  private static long stopTimeoutMs(Settings settings, boolean drain) {
    return (drain ? settings.get(ProcessSettings.DRAIN_TIMEOUT_MS) : 0)
        + settings.get(ProcessSettings.SHUTDOWN_TIMEOUT_MS)
        + EXIT_MARGIN_MS;
  }

  private static boolean awaitExit(RunFiles files, long timeoutMs)
      throws IOException, InterruptedException {
    if (!Wait.until(timeoutMs, () -> files.process().isEmpty())) {
      files.process().ifPresent(ProcessHandle::destroyForcibly);
      Wait.until(EXIT_MARGIN_MS, () -> files.process().isEmpty());
      System.err.println(
          files.name() + " did not answer, and was killed; its latest changes may be lost");
      return false;
    }
    RunFiles.State state = files.state();
    if (state.phase() != Phase.STOPPED) {
      System.err.println(
          files.name()
              + (state.phase() == Phase.FAILED ? ": " + state.detail() : " died while stopping"));
      return false;
    }
    System.out.println("Stopped " + files.name());
    return true;
  }
}
