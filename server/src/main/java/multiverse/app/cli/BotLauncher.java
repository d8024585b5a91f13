package multiverse.app.cli;

import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import multiverse.app.process.ProcessName;
import multiverse.app.process.ProcessSettings;
import multiverse.app.process.RunFiles;
import multiverse.edge.transport.Identity;
import multiverse.edge.transport.TransportSettings;
import multiverse.platform.role.RoleSettings;
import multiverse.settings.Settings;

/** Runs the client's launchers against this host's world. */
final class BotLauncher {
  private BotLauncher() {}

  static Process start(String launcher, Settings settings, List<String> arguments)
      throws IOException {
    InetAddress bound = ProcessSettings.bindAddress(settings);
    InetAddress host = bound.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : bound;
    List<String> command = new ArrayList<>(List.of(Programs.launcher(launcher)));
    command.addAll(arguments);
    command.addAll(List.of("--login", address(host, settings.get(ProcessSettings.LOGIN_PORT))));
    command.addAll(pastPublicPorts(settings, host));
    if (TransportSettings.usesTls(settings)) {
      command.addAll(
          List.of(
              "--tls-ca",
              settings.get(TransportSettings.CERTIFICATE),
              "--tls-name",
              Identity.read(settings).hostName()));
    }
    ProcessBuilder builder = new ProcessBuilder(command).inheritIO();
    // The server's flags, such as a debugger's port, are not meant for its clients.
    builder.environment().remove("JAVA_FLAGS");
    builder.environment().put("MV_BOT_KEY", settings.get(RoleSettings.BOT_KEY));
    return builder.start();
  }

  /** Tickets name the proxies' public ports, which may be open only from outside this host. */
  private static List<String> pastPublicPorts(Settings settings, InetAddress host)
      throws IOException {
    int told = settings.get(ProcessSettings.PUBLIC_PROXY_PORT);
    int bound = settings.get(ProcessSettings.PROXY_PORT);
    if (told == 0 || bound == 0) {
      return List.of();
    }
    return RunFiles.list().stream()
        .map(RunFiles::name)
        .filter(name -> name.runs(ProcessName.Kind.PROXY))
        .map(name -> name.number() - 1)
        .map(
            offset ->
                "--proxy-map=" + address(host, told + offset) + "," + address(host, bound + offset))
        .toList();
  }

  private static String address(InetAddress host, int port) {
    return HostAndPort.fromParts(host.getHostAddress(), port).toString();
  }
}
