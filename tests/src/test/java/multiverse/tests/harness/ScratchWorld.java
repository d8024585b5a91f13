package multiverse.tests.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.file.PathUtils;

/**
 * A world with its own var folder and ports, driven through the real launchers. Closing it kills
 * whatever it started.
 */
public final class ScratchWorld implements AutoCloseable {
  public static final Path HOME = Path.of("..").toAbsolutePath().normalize();

  private static final int PORTS_PER_KIND = 5;

  private final Path folder;
  private final Map<String, String> settings = new LinkedHashMap<>();
  private final Map<String, String> environment = new HashMap<>();
  private final List<Run> runs = new ArrayList<>();
  private final Map<Long, Beans> beansByPid = new HashMap<>();
  private List<String> prefix = List.of();
  private Redirect input = Redirect.PIPE;

  public ScratchWorld() {
    try {
      folder = Files.createTempDirectory("multiverse wörld ");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    set("worldmgrport", Ports.free()).set("msgsvr_port", Ports.free());
    set("proxyport", Ports.freeRun(PORTS_PER_KIND)).set("webport", Ports.freeRun(PORTS_PER_KIND));
    set("metrics_port", 0);
    environment.put("MV_HOME", HOME.toString());
    environment.put("MV_COMMON", HOME.resolve("config/common").toString());
    environment.put("MV_VAR", var().toString());
    // Short runs of many JVMs on few cores: the optimising compiler would only take their time.
    environment.put("JAVA_FLAGS", Needs.FULL ? "" : "-XX:TieredStopAtLevel=1");
  }

  /** Sets {@code multiverse.KEY} for later commands. */
  public ScratchWorld set(String key, Object value) {
    settings.put(key.contains(".") ? key : "multiverse." + key, String.valueOf(value));
    return this;
  }

  /** Leaves {@code multiverse.KEY} to the environment, the files or its default. */
  public ScratchWorld unset(String key) {
    settings.remove("multiverse." + key);
    return this;
  }

  public ScratchWorld environment(String variable, String value) {
    environment.put(variable, value);
    return this;
  }

  /** Runs later commands under another, such as {@code ip netns exec NAME}. */
  public ScratchWorld under(List<String> command) {
    prefix = command;
    return this;
  }

  /** Gives the next command this standard input. */
  public ScratchWorld typing(String text) throws IOException {
    input = Redirect.from(Files.writeString(folder.resolve("input"), text).toFile());
    return this;
  }

  /** The commands' working directory. Its name has a space and an accent. */
  public Path folder() {
    return folder;
  }

  public Path var() {
    return folder.resolve("var");
  }

  /** The key in force, once the world has started. */
  public String botKey() {
    return read("run/bot.key").strip();
  }

  public int port(String key) {
    return Integer.parseInt(settings.get("multiverse." + key));
  }

  public InetSocketAddress loginAddress() {
    return new InetSocketAddress(
        settings.getOrDefault("multiverse.bind_address", "127.0.0.1"), port("worldmgrport"));
  }

  /** Runs {@code multiverse.sh start} to its successful end. */
  public ScratchWorld start(String... flags) {
    multiverse(with(List.of("start"), flags)).succeeds();
    return this;
  }

  /** Starts {@code bin/multiverse.sh} with this world's settings. */
  public Run multiverse(String... arguments) {
    return multiverseOf(HOME, arguments);
  }

  public Run multiverseOf(Path installation, String... arguments) {
    List<String> flags = new ArrayList<>();
    settings.forEach((key, value) -> flags.addAll(List.of("-P", key + "=" + value)));
    return launch(installation.resolve("bin/multiverse.sh").toString(), with(flags, arguments));
  }

  /** Starts {@code multisimple.sh} or {@code simpleclient.sh}, pointed at this world. */
  public Run client(String launcher, String... arguments) {
    return launch(
        "bin/" + launcher,
        with(
            List.of(arguments),
            "--login",
            loginAddress().getHostString() + ":" + port("worldmgrport")));
  }

  /** Starts a script of the project, with nothing added but the environment. */
  public Run launch(String script, String... arguments) {
    ProcessBuilder builder =
        new ProcessBuilder(with(List.of(with(prefix, HOME.resolve(script).toString())), arguments));
    builder.environment().keySet().removeIf(variable -> variable.startsWith("MULTIVERSE_"));
    builder.directory(folder.toFile()).environment().putAll(environment);
    builder.environment().merge("JAVA_FLAGS", " -ea:multiverse...", String::concat);
    Run run = new Run(builder.redirectInput(input));
    input = Redirect.PIPE;
    runs.add(run);
    return run;
  }

  /** {@code process} is world, login, proxy_1, nats and so on. */
  public long pid(String process) {
    return Long.parseLong(read("run/" + process + ".pid").strip());
  }

  public void signal(String process, String signal) {
    Run.signal(pid(process), signal);
  }

  public Beans beans(String process) {
    return beansByPid.computeIfAbsent(pid(process), Beans::new);
  }

  /** Adds up a number that each of these processes shows. */
  public long sum(String bean, String attribute, String... processes) {
    return Stream.of(processes).mapToLong(process -> beans(process).count(bean, attribute)).sum();
  }

  public String get(String process, String path) {
    return Http.get(sum("type=Metrics", "Port", process), path);
  }

  public String log(String process) {
    return read("logs/" + process + ".log");
  }

  /** This world's servers that are alive, whatever the pid files say. */
  public List<ProcessHandle> processes() {
    String mark = folder.getFileName().toString().replaceAll(".* ", " ") + "/var";
    return ProcessHandle.allProcesses()
        .filter(process -> process.info().commandLine().orElse("").contains(mark))
        .toList();
  }

  @Override
  public void close() throws IOException {
    runs.forEach(Run::close);
    processes().forEach(ProcessHandle::destroyForcibly);
    beansByPid.values().forEach(Beans::close);
    Run.eventually(() -> assertThat(processes()).isEmpty());
    List<String> wrongThreads = new ArrayList<>();
    if (Files.isDirectory(var().resolve("logs"))) {
      PathUtils.copyDirectory(
          var().resolve("logs"),
          Files.createDirectories(HOME.resolve("tests/target/logs").resolve(folder.getFileName())));
      for (File log : FileUtils.listFiles(var().resolve("logs").toFile(), null, true)) {
        Files.readString(log.toPath(), StandardCharsets.ISO_8859_1)
            .lines()
            .filter(line -> line.contains("touched outside its loop"))
            .forEach(line -> wrongThreads.add(log.getName() + ": " + line));
      }
    }
    PathUtils.deleteDirectory(folder);
    // A loop logs a failed assertion and carries on, so the test might not notice it otherwise.
    assertThat(wrongThreads).as("failed thread checks; see tests/target/logs").isEmpty();
  }

  private String read(String file) {
    try {
      return Files.readString(var().resolve(file));
    } catch (IOException e) {
      throw new AssertionError("cannot read " + file, e);
    }
  }

  private static String[] with(List<String> first, String... rest) {
    return Stream.concat(first.stream(), Arrays.stream(rest)).toArray(String[]::new);
  }
}
