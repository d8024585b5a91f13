package multiverse.simpleclient.bench;

import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import multiverse.logging.Logs;
import multiverse.settings.Folders;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.lang3.StringUtils;

/** A world with its own folder and ports, run by {@code bin/multiverse.sh}. */
final class BenchWorld implements AutoCloseable {
  /** Below the range that the kernel gives to outgoing connections. */
  private static final int FIRST_PORT = 10_000;

  private static final int END_PORT = 20_000;

  /** Each process of a kind takes the next port. */
  private static final int PORTS_PER_KIND = 65;

  private final Path folder = Files.createTempDirectory("multiverse-bench");
  private final Path collectorLogs = Files.createDirectory(folder.resolve("gc"));
  private final int loginPort = freePorts();

  BenchWorld() throws IOException {}

  /** {@code script} is the text of its world.py, or empty to run the shipped world. */
  void start(String script, String shippedWorld, List<String> flags) throws IOException {
    Path own = Files.createDirectory(folder.resolve("benchworld"));
    Files.writeString(own.resolve("world.py"), script);
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "start",
                "-w",
                script.isEmpty() ? shippedWorld : own.toString(),
                "-Pworldmgrport=" + loginPort,
                "-Pmsgsvr_port=" + (loginPort + 2 * PORTS_PER_KIND + 1),
                "-Pmetrics_port=0",
                "-Pproxyport=" + (loginPort + 1),
                "-Pwebport=" + (loginPort + 1 + PORTS_PER_KIND)));
    arguments.addAll(flags);
    if (!multiverse(arguments)) {
      throw new IOException("the world did not start");
    }
  }

  String loginAddress() {
    return "127.0.0.1:" + loginPort;
  }

  /**
   * A file of flags by which agents meet at the cluster's own NATS. It keeps the password out of
   * ps.
   */
  Path busFlags() throws IOException {
    Properties access = new Properties();
    access.load(new StringReader(Files.readString(folder.resolve("run/bus.properties"))));
    String credentials =
        access.get("multiverse.bus_user") + ":" + access.get("multiverse.bus_password");
    return Files.writeString(
        folder.resolve("bus.flags"),
        "--bus="
            + access.getProperty("multiverse.bus_url").replace("//", "//" + credentials + "@"));
  }

  /** The folder in which each of its JVMs logs its collections. */
  Path collectorLogs() {
    return collectorLogs;
  }

  Path log(String name) {
    return folder.resolve("logs/" + name + ".log");
  }

  /** Prints the ledger's totals, and returns whether they balance. */
  boolean audit() throws IOException {
    return multiverse(List.of("audit", "-w", folder.resolve("benchworld").toString()));
  }

  /** Those that are alive, by name. */
  Map<String, ProcessHandle> processes() {
    Map<String, ProcessHandle> processes = new TreeMap<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder.resolve("run"), "*.pid")) {
      for (Path file : files) {
        ProcessHandle.of(Long.parseLong(Files.readString(file).strip()))
            .ifPresent(
                process ->
                    processes.put(
                        StringUtils.substringBefore(file.getFileName().toString(), '.'), process));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return processes;
  }

  /** Keeps the world's logs, in place of the last benchmark's. */
  @Override
  public void close() throws IOException {
    multiverse(List.of("stop"));
    Path kept = Logs.folder().resolve("bench");
    if (Files.isDirectory(folder.resolve("logs"))) {
      PathUtils.copyDirectory(
          folder.resolve("logs"),
          Files.createDirectories(kept),
          StandardCopyOption.REPLACE_EXISTING);
    }
    PathUtils.deleteDirectory(folder);
  }

  private boolean multiverse(List<String> arguments) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(
            Stream.concat(
                    Stream.of(Folders.home().resolve("bin/multiverse.sh").toString()),
                    arguments.stream())
                .toList());
    builder.environment().put("MV_VAR", folder.toString());
    builder
        .environment()
        .merge("JAVA_FLAGS", CollectorPauses.jvmFlag(collectorLogs), (own, log) -> own + " " + log);
    return builder.inheritIO().start().onExit().join().exitValue() == 0;
  }

  private static int freePorts() throws IOException {
    int count = 2 * PORTS_PER_KIND + 2;
    return ThreadLocalRandom.current()
        .ints(100, FIRST_PORT, END_PORT - count)
        .filter(first -> IntStream.range(first, first + count).allMatch(BenchWorld::isFree))
        .findFirst()
        .orElseThrow(() -> new IOException("no run of " + count + " ports is free on loopback"));
  }

  private static boolean isFree(int port) {
    try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return socket.isBound();
    } catch (IOException inUse) {
      return false;
    }
  }
}
