package multiverse.simpleclient.cli;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;
import multiverse.settings.Folders;
import multiverse.settings.Settings;
import multiverse.simpleclient.bot.Account;
import multiverse.simpleclient.bot.BotOptions;
import multiverse.simpleclient.bot.Credentials;
import multiverse.simpleclient.bot.Master;
import multiverse.simpleclient.runner.AccountLease;
import multiverse.simpleclient.transport.Transport;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags and properties that say where bots log in, and as whom. Flags win. */
public final class LoginOptions implements AutoCloseable {
  @Option(
      names = "-e",
      paramLabel = "FILE",
      description = "Client properties (default: config/common/simpleclient.props).")
  private @Nullable Path file;

  @Option(
      names = "--login",
      paramLabel = "HOST[:PORT]",
      description = "The login server (default localhost:5040). For another host, set MV_BOT_KEY.")
  private @Nullable String login;

  @Option(
      names = "--proxy",
      paramLabel = "HOST[:PORT]",
      description = "Connect here, whatever proxy login names.")
  private @Nullable String proxy;

  @Option(
      names = "--proxy-map",
      paramLabel = "HOST:PORT,HOST[:PORT]",
      description = "Replace one proxy's address. Repeatable.")
  private List<String> proxyMap = new ArrayList<>();

  @Option(
      names = "-a",
      paramLabel = "ID",
      description = "The first account (default: accounts that no other run is using).")
  private @Nullable Long firstAccount;

  @Option(
      names = "--fresh",
      description = "Use new accounts, so that every character is new and has no past.")
  private boolean fresh;

  @Option(names = "-n", paramLabel = "NAME", description = "Play the character NAME-ACCOUNT.")
  private @Nullable String character;

  @Option(
      names = "-P",
      paramLabel = "KEY=V1,V2",
      description = "A property of new characters; each draws one value. Repeatable.")
  private Map<String, String> properties = new LinkedHashMap<>();

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      converter = Durations.class,
      description = "For a login or a request (default 30).")
  private long timeoutMs = 30_000;

  @Mixin private TransportOptions transports = new TransportOptions();

  @Mixin private MasterOptions passwords = new MasterOptions();

  private Settings settings = Settings.DEFAULTS;
  private @Nullable AccountLease lease;

  /** Call it before the other methods. */
  public void readProperties(Consumer<String> notices) {
    settings =
        ClientSettings.read(
            Objects.requireNonNullElse(file, Folders.commonFile("simpleclient.props")),
            passwords.isAskedFor(),
            notices);
  }

  public int logLevel() {
    return settings.get(ClientSettings.LOG_LEVEL);
  }

  public boolean namesAccount() {
    return firstAccount != null
        || (!fresh && settings.isSet(ClientSettings.ACCOUNT))
        || passwords.isUsed(settings);
  }

  public BotOptions botOptions() {
    Transport transport = transports.transport(transports.kind(), settings);
    Validate.isTrue(timeoutMs > 0, "--timeout must be above zero");
    int port = settings.get(ClientSettings.LOGIN_PORT);
    Address address =
        login != null
            ? Address.parse(login)
            : new Address(settings.get(ClientSettings.LOGIN_HOST), 0);

    InetSocketAddress loginAddress =
        address.resolve(port == 0 ? transport.defaultLoginPort() : port);
    boolean namesLogin = login != null || settings.isSet(ClientSettings.LOGIN_HOST);
    Master master =
        passwords.master(
            settings,
            transports.kind() == TransportOptions.Kind.QUIC,
            new Address(
                namesLogin ? address.host() : "", address.port() == 0 ? port : address.port()),
            loginAddress,
            transport.defaultLoginPort());
    // A run asks this address for the servers' figures, which a master inside login can give.
    InetSocketAddress asked =
        namesLogin || !passwords.isUsed(settings) ? loginAddress : master.addresses().get(0);
    return new BotOptions(asked)
        .master(master)
        .transport(transport)
        .botKey(BotKey.find(settings, asked))
        .timeoutMs(timeoutMs)
        .proxyAddress(proxyAddresses());
  }

  /** By the bots' ids, which start at 1. */
  public IntFunction<Account> accounts(int copies) throws IOException {
    long first = firstAccount();

    Validate.isTrue(first >= 0, "an account id is not negative");
    IntFunction<@Nullable Credentials> credentials = passwords.credentials(settings, first, copies);
    String name = Objects.requireNonNullElse(character, settings.get(ClientSettings.CHARACTER));
    return id -> {
      long account = first + id - 1;
      RandomGenerator random = new SplittableRandom(account);
      Map<String, String> drawn = new HashMap<>();
      properties.forEach(
          (key, list) -> {
            String[] values = list.split(",", -1);
            drawn.put(key, values[random.nextInt(values.length)]);
          });
      return new Account(
          account,
          name.isEmpty() ? "" : name + "-" + account,
          Map.copyOf(drawn),
          credentials.apply(id));
    };
  }

  @Override
  public void close() throws IOException {
    if (lease != null) {
      lease.close();
    }
  }

  private long firstAccount() throws IOException {
    if (fresh) {
      Validate.isTrue(
          !namesAccount(), "--fresh chooses the accounts, so it does not go with -a or passwords");
      return AccountLease.firstFreshAccount();
    }
    if (!namesAccount() && lease == null) {
      lease = AccountLease.take();
    }
    return lease != null ? lease.firstAccount() : firstNamed();
  }

  /** With passwords an id is only a bot's number, and one in the properties is for other runs. */
  private long firstNamed() {
    return Objects.requireNonNullElse(
        firstAccount, passwords.isUsed(settings) ? 1L : settings.get(ClientSettings.ACCOUNT));
  }

  private UnaryOperator<InetSocketAddress> proxyAddresses() {
    Map<Address, Address> replacements = new LinkedHashMap<>();
    for (String pair : proxyMap) {
      Validate.isTrue(
          pair.contains(","), "--proxy-map needs two addresses, with a comma between them");
      replacements.put(
          Address.parse(StringUtils.substringBefore(pair, ',')),
          Address.parse(StringUtils.substringAfter(pair, ',')));
    }
    Address always =
        proxy != null
            ? Address.parse(proxy)
            : new Address(
                settings.get(ClientSettings.PROXY_HOST), settings.get(ClientSettings.PROXY_PORT));
    return advertised ->
        replacements.entrySet().stream()
            .filter(entry -> entry.getKey().matches(advertised))
            .map(Map.Entry::getValue)
            .findFirst()
            .orElse(
                always.host().isEmpty()
                    ? new Address(advertised.getHostString(), always.port())
                    : always)
            .resolve(advertised.getPort());
  }
}
