package multiverse.simpleclient.cli;

import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import multiverse.settings.Settings;
import multiverse.simpleclient.bot.Credentials;
import multiverse.simpleclient.bot.Master;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags and properties of bots that sign in with passwords. Flags win. */
final class MasterOptions {
  private static final String NUMBER = "{n}";

  @Option(
      names = "--username",
      paramLabel = "NAME",
      description =
          "Sign in at the master, with the password in MV_PASSWORD. In both, {n} is the bot's number, from -a or 1.")
  private @Nullable String username;

  @Option(names = "--register", description = "Sign up, where the account does not exist yet.")
  private boolean register;

  @Option(
      names = "--master",
      paramLabel = "HOST[:PORT]",
      split = ",",
      description = "The master, or several to share (default: the login server).")
  private List<String> masters = new ArrayList<>();

  @Option(
      names = "--world",
      paramLabel = "ID",
      description = "The world to ask the master for (default: its only one).")
  private @Nullable String world;

  /** A flag asks for passwords as {@code use_master_server=true} does. */
  boolean isAskedFor() {
    return username != null || register || !masters.isEmpty() || world != null;
  }

  boolean isUsed(Settings settings) {
    return isAskedFor() || settings.get(ClientSettings.MASTER_SERVER);
  }

  /**
   * @param override the user's login address, whose host is empty or port 0 where it is not given
   * @param login where a master is, if none is named
   */
  Master master(
      Settings settings,
      boolean overQuic,
      Address override,
      InetSocketAddress login,
      int defaultPort) {
    List<String> named =
        masters.isEmpty()
            ? List.of(StringUtils.split(settings.get(ClientSettings.MASTER_HOST), ','))
            : masters;
    int port =
        settings.get(
            overQuic && settings.isSet(ClientSettings.MASTER_QUIC_PORT)
                ? ClientSettings.MASTER_QUIC_PORT
                : ClientSettings.MASTER_TCP_PORT);
    List<InetSocketAddress> addresses =
        named.isEmpty()
            ? List.of(port == 0 ? login : new InetSocketAddress(login.getHostString(), port))
            : named.stream()
                .map(text -> Address.parse(text).resolve(port == 0 ? defaultPort : port))
                .toList();
    return new Master(
        addresses,
        Objects.requireNonNullElse(world, settings.get(ClientSettings.WORLD)),
        advertised ->
            new Address(
                    StringUtils.defaultIfEmpty(override.host(), advertised.getHostString()),
                    override.port())
                .resolve(advertised.getPort()));
  }

  /**
   * By the bots' ids; null without a master. Throws IllegalArgumentException if they are missing,
   * or if the copies would share an account.
   */
  IntFunction<@Nullable Credentials> credentials(Settings settings, long firstNumber, int copies) {
    if (!isUsed(settings)) {
      return id -> null;
    }
    String name = Objects.requireNonNullElse(username, settings.get(ClientSettings.USERNAME));
    String password =
        StringUtils.defaultIfEmpty(
            System.getenv("MV_PASSWORD"), settings.get(ClientSettings.PASSWORD));
    Validate.isTrue(!name.isEmpty(), "the master needs username in the properties, or --username");
    Validate.isTrue(
        !password.isEmpty(), "a username needs password in the properties, or MV_PASSWORD");
    Validate.isTrue(
        copies <= 1 || name.contains(NUMBER),
        "each bot needs an account of its own: put {n} in the username, as in player{n}");
    return id -> {
      String number = String.valueOf(firstNumber + id - 1);
      return new Credentials(
          name.replace(NUMBER, number), password.replace(NUMBER, number), register);
    };
  }
}
