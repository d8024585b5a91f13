package multiverse.app.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import multiverse.app.process.ProcessName;
import multiverse.app.process.ProcessName.Kind;
import multiverse.app.process.ProcessSettings;
import multiverse.app.process.RunFiles;
import multiverse.platform.bus.BusSettings;
import multiverse.settings.Folders;
import multiverse.settings.Settings;
import multiverse.store.StoreSettings;

/** The part of a world that runs on this host, out of one var folder. */
final class LocalWorld {
  private final WorldOptions given;
  private final Supervisor supervisor;
  private final PrivateNats nats = new PrivateNats();

  LocalWorld(WorldOptions given, boolean verbose) {
    this.given = given;
    supervisor = new Supervisor(verbose);
  }

  /** The settings that the running processes were given, under any on this command line. */
  Settings settings() throws IOException {
    return nats.withAccess(options().settings());
  }

  boolean isRunning() throws IOException {
    return down().size() < RunFiles.list().size();
  }

  /** Starts these processes; or, if a cluster is partly up, those of its own that are down. */
  void start(List<ProcessName> names) throws IOException, InterruptedException {
    if (isRunning()) {
      revive();
      return;
    }
    stop();
    startAfresh(plan(names.stream().map(RunFiles::new).toList()));
  }

  /** Returns false if something was not saved. */
  boolean stop() throws IOException, InterruptedException {
    boolean clean = true;
    List<RunFiles> all = RunFiles.list();
    for (Kind kind : Kind.values()) {
      clean &=
          supervisor.stop(
              all.stream().filter(files -> files.name().kind() == kind).toList(), given, false);
    }
    for (RunFiles files : all) {
      files.remove();
    }
    nats.stop();
    return clean;
  }

  /** Moves a process's work to its peers, then stops it for good. */
  boolean drain(ProcessName name) throws IOException, InterruptedException {
    RunFiles files = listed(name);
    boolean clean = supervisor.stop(List.of(files), given, true);
    files.remove();
    return clean;
  }

  /** Stops everything, and starts these processes in its place. */
  boolean restart(List<ProcessName> names) throws IOException, InterruptedException {
    Map<RunFiles, WorldOptions> plan = plan(names.stream().map(RunFiles::new).toList());
    boolean clean = stop();
    startAfresh(plan);
    return clean;
  }

  /** Drains and restarts one process at a time. */
  boolean roll(List<ProcessName> names) throws IOException, InterruptedException {
    List<RunFiles> processes = new ArrayList<>();
    for (ProcessName name : names) {
      processes.add(listed(name));
    }
    boolean clean = true;
    for (Map.Entry<RunFiles, WorldOptions> process : plan(processes).entrySet()) {
      clean &= supervisor.stop(List.of(process.getKey()), given, true);
      supervisor.start(Map.ofEntries(process));
    }
    return clean;
  }

  /** Adds a process to a running cluster. */
  void add(ProcessName name) throws IOException, InterruptedException {
    RunFiles files = new RunFiles(name);
    if (files.process().isPresent()) {
      throw new LaunchException(name + " is already running");
    }
    Settings settings = settings();
    if (!settings.isSet(StoreSettings.URL)
        && !Files.exists(ProcessSettings.defaultDatabase(settings))) {
      throw new LaunchException(
          "the world's database is not on this host: set " + StoreSettings.URL.key());
    }
    boolean isNew = !RunFiles.list().contains(files);
    try {
      supervisor.start(plan(List.of(files)));
    } catch (LaunchException e) {
      if (isNew) {
        files.remove();
      }
      throw e;
    }
  }

  /** Throws unless there is a bus to join. */
  Settings clusterSettings() throws IOException {
    Settings settings = settings();
    if (!settings.isSet(BusSettings.URL)) {
      throw new LaunchException(
          "there is no cluster to join: run start --cluster first, or set "
              + BusSettings.URL.key());
    }
    return settings;
  }

  /** The first name of its kind that no live process has, here or on another host. */
  ProcessName freeName(Kind kind) throws IOException, InterruptedException {
    Set<String> taken = Status.callRoll(clusterSettings()).keySet();
    for (int number = 1; ; number++) {
      ProcessName name = kind.numbered(number);
      if (!taken.contains(name.text()) && new RunFiles(name).process().isEmpty()) {
        return name;
      }
    }
  }

  private void startAfresh(Map<RunFiles, WorldOptions> plan)
      throws IOException, InterruptedException {
    Map.Entry<RunFiles, WorldOptions> first = plan.entrySet().iterator().next();
    Settings settings = first.getValue().settings();
    try {
      if (first.getKey().name().isInCluster() && !settings.isSet(BusSettings.URL)) {
        nats.start(settings);
      }
      supervisor.start(plan);
    } catch (LaunchException | IOException e) {
      // Processes that are alive now belong to a start that got there first.
      if (!isRunning()) {
        stop();
        // One that failed before it had a pid file would leave its settings to the next start.
        for (RunFiles files : plan.keySet()) {
          files.remove();
        }
      }
      throw e;
    }
  }

  private void revive() throws IOException, InterruptedException {
    boolean natsIsDown = nats.isExpected() && nats.process().isEmpty();
    if (!natsIsDown && down().isEmpty()) {
      throw new LaunchException("the world is already running, from " + Folders.var());
    }
    if (natsIsDown) {
      nats.start(settings());
      System.out.println("Started " + PrivateNats.NAME);
    }
    supervisor.start(plan(down()));
  }

  /** Each process's choices, checked before anything is stopped or started. */
  private Map<RunFiles, WorldOptions> plan(List<RunFiles> processes) throws IOException {
    Map<RunFiles, WorldOptions> plan = new LinkedHashMap<>();
    Set<String> warnings = new LinkedHashSet<>();
    for (RunFiles files : processes) {
      WorldOptions options = Files.exists(files.arguments()) ? given.over(files) : options();
      warnings.addAll(ProcessSettings.check(options.settings()));
      ProcessSettings.worldFolder(options.settings());
      plan.put(files, options);
    }
    warnings.forEach(warning -> System.err.println("warning: " + warning));
    return plan;
  }

  private WorldOptions options() throws IOException {
    return RunFiles.list().stream().findFirst().map(given::over).orElse(given);
  }

  private static RunFiles listed(ProcessName name) throws IOException {
    RunFiles files = new RunFiles(name);
    if (!RunFiles.list().contains(files)) {
      throw new LaunchException("no process called " + name + " was started from " + Folders.var());
    }
    return files;
  }

  private static List<RunFiles> down() throws IOException {
    List<RunFiles> down = new ArrayList<>();
    for (RunFiles files : RunFiles.list()) {
      if (files.process().isEmpty()) {
        down.add(files);
      }
    }
    return down;
  }
}
