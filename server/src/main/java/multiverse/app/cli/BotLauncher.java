package multiverse.app.cli;

import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import multiverse.app.process.ProcessSettings;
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
    command.addAll(
        List.of(
            "--login",
            HostAndPort.fromParts(host.getHostAddress(), settings.get(ProcessSettings.LOGIN_PORT))
                .toString()));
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
}
