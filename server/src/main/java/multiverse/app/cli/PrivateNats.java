package multiverse.app.cli;

import com.google.common.primitives.Longs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import multiverse.app.process.PrivateFiles;
import multiverse.app.process.ProcessSettings;
import multiverse.app.process.RunFiles;
import multiverse.platform.bus.BusSettings;
import multiverse.settings.Settings;

/** The nats-server of a cluster on one host: on loopback, with a password that only it knows. */
final class PrivateNats {
  static final String NAME = "nats";

  private static final long TIMEOUT_MS = 15_000;

  private final Path pidFile = RunFiles.folder().resolve("nats.pid");
  private final Path configuration = RunFiles.folder().resolve("nats.conf");
  private final Path access = RunFiles.folder().resolve("bus.properties");

  /** True from its start until {@link #stop}, even if it has died. */
  boolean isExpected() {
    return Files.exists(access);
  }

  /** Adds this server's address and password to settings that name no bus. */
  Settings withAccess(Settings settings) {
    return isExpected() && !settings.isSet(BusSettings.URL) ? settings.withFile(access) : settings;
  }

  Optional<ProcessHandle> process() throws IOException {
    if (!Files.exists(pidFile) || !Files.exists(configuration)) {
      return Optional.empty();
    }
    String ours = configuration.toRealPath().toString();
    return Optional.ofNullable(Longs.tryParse(Files.readString(pidFile).strip()))
        .flatMap(ProcessHandle::of)
        .filter(process -> process.info().commandLine().orElse("").contains(ours));
  }

  /** One that has died comes back with the same password, so that the roles can reconnect. */
  void start(Settings settings) throws IOException, InterruptedException {
    Path program =
        Programs.find("nats-server", "/usr/sbin", "/usr/local/sbin")
            .orElseThrow(
                () ->
                    new LaunchException(
                        "a cluster needs nats-server. Install it (Debian, Ubuntu: apt-get install nats-server; macOS: brew install nats-server), or set "
                            + BusSettings.URL.key()
                            + " to one that is running"));
    if (!isExpected()) {
      configure(settings.get(ProcessSettings.PRIVATE_BUS_PORT));
    }
    Process server =
        Programs.detach(
            NAME, List.of(program.toString(), "--config", configuration.toRealPath().toString()));
    Files.writeString(pidFile, server.pid() + "\n");
    // It says that it is ready even when it is about to exit for want of its port.
    if (!Wait.until(
            TIMEOUT_MS,
            () -> !server.isAlive() || Programs.outputTail(NAME).contains("Server is ready"))
        || server.waitFor(100, TimeUnit.MILLISECONDS)) {
      server.destroyForcibly();
      throw new LaunchException(
          "nats-server did not start (see "
              + ProcessSettings.PRIVATE_BUS_PORT.key()
              + "):\n"
              + Programs.outputTail(NAME));
    }
  }

  void stop() throws IOException, InterruptedException {
    // It stores nothing, so there is nothing to wait for.
    process().ifPresent(ProcessHandle::destroyForcibly);
    Wait.until(TIMEOUT_MS, () -> process().isEmpty());
    for (Path file : List.of(pidFile, configuration, access)) {
      Files.deleteIfExists(file);
    }
  }

  private void configure(int port) throws IOException {
    String password = PrivateFiles.newSecret();
    PrivateFiles.write(
        configuration,
        """
        listen: "127.0.0.1:%s"
        authorization { user: "multiverse", password: "%s" }
        """
            .formatted(port, password));
    PrivateFiles.write(
        access,
        String.join(
            "\n",
            BusSettings.URL.key() + "=nats://127.0.0.1:" + port,
            BusSettings.USER.key() + "=multiverse",
            BusSettings.PASSWORD.key() + "=" + password,
            ""));
  }
}
