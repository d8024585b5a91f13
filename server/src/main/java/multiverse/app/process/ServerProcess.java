package multiverse.app.process;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import multiverse.app.process.RunFiles.Phase;
import multiverse.platform.heap.OutOfMemory;
import multiverse.script.ScriptException;
import multiverse.settings.SettingException;
import multiverse.settings.Settings;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.jspecify.annotations.Nullable;

/** Runs roles in this JVM until a signal or an operator ends it, and keeps its run files. */
public final class ServerProcess {
  private static final long REPORT_PERIOD_MS = 1000;

  private final ProcessName name;
  private final Settings settings;
  private final RunFiles files;
  private volatile Phase phase = Phase.STARTING;
  private volatile boolean retired;
  private @Nullable Assembly assembly;
  private String reportedPage = "";

  public ServerProcess(ProcessName name, Settings settings) {
    this.name = name;
    this.settings = settings;
    files = new RunFiles(name);
  }

  /** Throws if a process of this name already runs here, and otherwise never returns. */
  @SuppressWarnings("try") // The channel is there for its lock.
  public void run() throws IOException, InterruptedException {
    try (FileChannel pidLock = files.claim()) {
      report(Phase.STARTING, "");
      // The driver unpacks a library for each run, and a JVM that halts does not delete it.
      System.getProperties()
          .putIfAbsent("org.sqlite.tmpdir", files.emptyScratchFolder().toString());
      Runtime.getRuntime().addShutdownHook(new Thread(this::stop, "shutdown"));
      try {
        serve();
      } catch (ExecutionException e) {
        failToStart(Objects.requireNonNullElse(e.getCause(), e));
      } catch (IOException | RuntimeException | Error e) {
        failToStart(e);
      }
    }
  }

  private void serve() throws IOException, InterruptedException, ExecutionException {
    Assembly built = new Assembly(name, settings, () -> phase);
    OutOfMemory.watch();
    ProcessSettings.check(settings).forEach(log()::warn);
    start(built).get();
    log().info("{} is ready", name);
    System.out.println(name + " is ready");
    while (!built.administration().isToldToDrain()) {
      built.administration().pageAddress().ifPresent(this::reportPage);
      report(Phase.RUNNING, built.describe());
      ReloadFiles.serve(built.administration().reloader);
      Thread.sleep(REPORT_PERIOD_MS);
    }
    retired = true;
    // The shutdown hook drains and stops, as it does after a signal.
    System.exit(0);
  }

  private synchronized CompletableFuture<Void> start(Assembly built) {
    if (phase != Phase.STARTING) {
      return new CompletableFuture<>();
    }
    assembly = built;
    report(Phase.STARTING, "waiting for the other roles");
    return built.start();
  }

  private void failToStart(Throwable failure) {
    boolean forUsers =
        failure instanceof IOException
            || failure instanceof SettingException
            || failure instanceof ScriptException;
    if (!forUsers) {
      log().error("Cannot start", failure);
    }
    exit(Optional.of(forUsers ? String.valueOf(failure.getMessage()) : failure.toString()));
  }

  private void stop() {
    Assembly running;
    boolean drains;
    synchronized (this) {
      running = assembly;
      drains = phase == Phase.RUNNING && name.isInCluster() && !Files.exists(files.noDrainFlag());
      report(Phase.STOPPING, "");
    }
    try {
      if (running != null && drains) {
        Shutdown.drain(running.roles(), settings.get(ProcessSettings.DRAIN_TIMEOUT_MS));
      }
      exit(
          running == null
              ? Optional.empty()
              : Shutdown.stop(
                  running.roles(),
                  running::close,
                  settings.get(ProcessSettings.SHUTDOWN_TIMEOUT_MS)));
    } catch (InterruptedException | RuntimeException e) {
      exit(Optional.of("could not stop: " + e));
    }
  }

  /** Halts, since that alone can set the exit code after a signal. */
  private void exit(Optional<String> failure) {
    if (failure.isPresent()) {
      log().error(failure.get());
      System.err.println(name + ": " + failure.get());
      report(Phase.FAILED, failure.get());
    } else {
      log().info("{} has stopped", name);
      report(Phase.STOPPED, "");
      if (retired) {
        leaveTheList();
      }
    }
    Runtime.getRuntime().halt(failure.isPresent() ? 1 : 0);
  }

  /** A process that was drained on purpose is not one that is down. */
  private void leaveTheList() {
    try {
      files.remove();
    } catch (IOException e) {
      log().warn("Cannot remove the run files: {}", e.toString());
    }
  }

  private void reportPage(String address) {
    try {
      if (!address.equals(reportedPage)) {
        files.writePageAddress(address);
        reportedPage = address;
      }
    } catch (IOException e) {
      log().debug("Cannot write the page's address: {}", e.toString());
    }
  }

  /** Phases only go forward. */
  private synchronized void report(Phase reached, String detail) {
    if (reached.compareTo(phase) >= 0) {
      phase = reached;
      try {
        files.write(reached, detail);
      } catch (IOException e) {
        log().debug("Cannot write the state file: {}", e.toString());
      }
    }
  }

  /** Not a constant, so that Jython is already starting while Log4j2 does. */
  private static Logger log() {
    return LogManager.getLogger(ServerProcess.class);
  }
}
