package multiverse.app.process;

import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import multiverse.app.process.ProcessName.Kind;
import multiverse.cluster.messages.Endpoint;
import multiverse.edge.classic.ClassicGateway;
import multiverse.edge.classic.ClassicSettings;
import multiverse.edge.transport.Encryption;
import multiverse.edge.transport.QuicListener;
import multiverse.edge.transport.TcpListener;
import multiverse.edge.transport.TransportSettings;
import multiverse.edge.web.WebServer;
import multiverse.game.accounts.AccountSettings;
import multiverse.metrics.MBeans;
import multiverse.metrics.MetricsServer;
import multiverse.ops.console.Console;
import multiverse.ops.console.ConsoleSettings;
import multiverse.ops.metrics.Engine;
import multiverse.platform.role.Trust;
import multiverse.settings.Setting;
import multiverse.settings.SettingException;
import multiverse.settings.Settings;
import multiverse.time.SyncedClock;
import org.jspecify.annotations.Nullable;

/** Binds a process's ports, and leads each transport's connections to the binding of their role. */
final class Listeners {
  final PortBinding loginBinding = new PortBinding();
  final PortBinding proxyBinding = new PortBinding();
  final PortBinding overviewBinding = new PortBinding();
  final @Nullable EventLoop loginLoop;
  final @Nullable EventLoopGroup proxyLoops;
  final Endpoint proxyEndpoint;

  private final ProcessName name;
  private final Settings settings;
  private final SyncedClock clock;
  private final TcpListener listener;
  private final int webPort;
  private final Encryption encryption;
  private final Trust trust;

  /** Starts the threads of login and the proxy, if they run here, and binds their ports. */
  Listeners(
      ProcessName name,
      Settings settings,
      SyncedClock clock,
      TcpListener listener,
      Engine engine,
      Trust trust)
      throws IOException {
    this.name = name;
    this.settings = settings;
    this.clock = clock;
    this.listener = listener;

    this.trust = trust;
    encryption = new Encryption(settings);
    MBeans.register("type=Encryption", encryption);
    loginLoop = name.runs(Kind.LOGIN) ? engine.newLoop("login") : null;
    proxyLoops = name.runs(Kind.PROXY) ? engine.newLoops("proxy", proxyThreads(settings)) : null;
    if (loginLoop != null) {
      listenAsLogin(loginLoop);
    }
    EventLoopGroup webLoops = proxyLoops == null && name.servesPage() ? loginLoop : proxyLoops;
    webPort = webLoops == null ? 0 : listenToBrowsers(webLoops);
    proxyEndpoint = proxyLoops == null ? Endpoint.getDefaultInstance() : listenAsProxy(proxyLoops);
  }

  private void listenAsLogin(EventLoopGroup loop) throws IOException {
    listen(loop, ProcessSettings.LOGIN_PORT, name.number() - 1, loginBinding::admit);
    listenToQuic(loop, ProcessSettings.LOGIN_PORT, loginBinding);
    listenToClassic(loop, ClassicSettings.LOGIN_PORT, ClassicGateway::adaptLogin, loginBinding);
  }

  void listenAsMaster(EventLoopGroup loop) throws IOException {
    listen(loop, AccountSettings.MASTER_PORT, 0, loginBinding::admit);
    listenToQuic(loop, AccountSettings.MASTER_PORT, loginBinding);
    WebServer web = new WebServer(settings, toldPagePort(), Map.of("/master", loginBinding::admit));
    MBeans.register("type=Web", web);
    listen(loop, AccountSettings.MASTER_WEB_PORT, 0, web::accept);
  }

  /** Returns the port that was bound. */
  int listenAsConsole(EventLoop loop, Console console) throws IOException {
    return listen(
        loop, ConsoleSettings.ADDRESS, ConsoleSettings.PORT, name.number() - 1, console::accept);
  }

  void listenToPrometheus(EventLoop loop, MetricsServer metrics) throws IOException {
    try {
      metrics.listen(
          loop,
          new InetSocketAddress(
              ProcessSettings.address(settings, ProcessSettings.METRICS_ADDRESS),
              portOfProcess(ProcessSettings.METRICS_PORT)),
          /* required= */ true);
    } catch (IOException e) {
      throw new IOException(
          e.getMessage() + " (see " + ProcessSettings.METRICS_PORT.key() + ")", e);
    }
  }

  int loginPort() {
    return port(ProcessSettings.LOGIN_PORT, name.number() - 1);
  }

  Endpoint loginEndpoint() {
    return Endpoint.newBuilder()
        .setHost(advertisedHost(AccountSettings.LOGIN_HOST))
        .setPort(told(ProcessSettings.PUBLIC_LOGIN_PORT, loginPort()))
        .setWebPort(name.servesPage() ? toldPagePort() : 0)
        .build();
  }

  /**
   * For what every process has. Login, proxy_1, mob_1, wmgr_1 and social_1 take the first five
   * ports, their seconds the next five, and so on.
   */
  int portOfProcess(Setting<Integer> firstPort) {
    List<Kind> roles = ProcessName.ROLES;
    return port(
        firstPort, roles.size() * (name.number() - 1) + Math.max(0, roles.indexOf(name.kind())));
  }

  /** The page is on the first web port, and a cluster's proxies take the ports after it. */
  private int listenToBrowsers(EventLoopGroup loops) throws IOException {
    Map<String, Consumer<Channel>> sockets = new HashMap<>();
    if (name.servesPage()) {
      sockets.put("/login", loginBinding::admit);
      sockets.put("/master", loginBinding::admit);
      sockets.put("/overview", overviewBinding::admit);
    }
    if (name.runs(Kind.PROXY)) {
      sockets.put("/play", proxyBinding::admit);
    }
    WebServer web = new WebServer(settings, toldPagePort(), sockets);
    MBeans.register("type=Web", web);
    return listen(
        loops, ProcessSettings.WEB_PORT, name.servesPage() ? 0 : name.number(), web::accept);
  }

  private Endpoint listenAsProxy(EventLoopGroup loops) throws IOException {
    int port = listen(loops, ProcessSettings.PROXY_PORT, name.number() - 1, proxyBinding::admit);
    return Endpoint.newBuilder()
        .setHost(advertisedHost(ProcessSettings.PROXY_HOST))
        .setPort(told(ProcessSettings.PUBLIC_PROXY_PORT, port))
        .setWebPort(
            told(
                ProcessSettings.PUBLIC_PROXY_WEB_PORT,
                name.servesPage() ? toldPagePort() : webPort))
        .setQuicPort(
            told(
                ProcessSettings.PUBLIC_PROXY_PORT,
                listenToQuic(loops, ProcessSettings.PROXY_PORT, proxyBinding)))
        .setClassicPort(
            told(
                ProcessSettings.PUBLIC_CLASSIC_PROXY_PORT,
                listenToClassic(
                    loops, ClassicSettings.PROXY_PORT, ClassicGateway::adaptProxy, proxyBinding)))
        .build();
  }

  /** Returns the UDP port that was bound, or 0 if QUIC is off. */
  private int listenToQuic(EventLoopGroup loops, Setting<Integer> firstPort, PortBinding binding)
      throws IOException {
    InetSocketAddress address =
        new InetSocketAddress(
            ProcessSettings.bindAddress(settings), port(firstPort, name.number() - 1));
    return TransportSettings.usesQuic(settings)
        ? QuicListener.listen(
            (EventLoop) loops.iterator().next(), address, settings, encryption, binding::admit)
        : 0;
  }

  /** Returns the port that was bound, or 0 if the classic protocol is off. */
  private int listenToClassic(
      EventLoopGroup loops,
      Setting<Integer> firstPort,
      BiFunction<ClassicGateway, Channel, Channel> adapt,
      PortBinding binding)
      throws IOException {
    if (settings.get(ClassicSettings.LOGIN_PORT) == 0) {
      return 0;
    }
    ClassicGateway gateway =
        new ClassicGateway(
            settings,
            trust.botKey(),
            ProcessSettings.address(settings, ClassicSettings.BIND_ADDRESS),
            clock);
    return listen(
        loops,
        ClassicSettings.BIND_ADDRESS,
        firstPort,
        name.number() - 1,
        channel -> binding.admit(adapt.apply(gateway, channel)));
  }

  /**
   * The port that clients are told for one that is bound. Zero, for one that is off, stays zero.
   */
  private int told(Setting<Integer> firstPublicPort, int bound) {
    int given = port(firstPublicPort, name.number() - 1);
    return given == 0 || bound == 0 ? bound : given;
  }

  private int toldPagePort() {
    int given = settings.get(ProcessSettings.PUBLIC_WEB_PORT);
    return given == 0 ? settings.get(ProcessSettings.WEB_PORT) : given;
  }

  /** A cluster's process that listens on one address may be on another host than the rest. */
  private String advertisedHost(Setting<String> key) {
    String named = settings.get(key);
    InetAddress bound = ProcessSettings.bindAddress(settings);
    boolean ownAddress =
        name.isInCluster() && !bound.isAnyLocalAddress() && !bound.isLoopbackAddress();
    return named.isEmpty() && ownAddress ? bound.getHostAddress() : named;
  }

  /** Returns the port that was bound. */
  private int listen(
      EventLoopGroup loops, Setting<Integer> firstPort, int offset, Consumer<Channel> onAccept)
      throws IOException {
    return listen(
        loops, ProcessSettings.BIND_ADDRESS, firstPort, offset, encryption.secure(onAccept));
  }

  private int listen(
      EventLoopGroup loops,
      Setting<String> host,
      Setting<Integer> firstPort,
      int offset,
      Consumer<Channel> onAccept)
      throws IOException {
    InetSocketAddress address =
        new InetSocketAddress(ProcessSettings.address(settings, host), port(firstPort, offset));
    try {
      return ((InetSocketAddress) listener.listen(loops, address, onAccept).localAddress())
          .getPort();
    } catch (IOException e) {
      throw new IOException(
          e.getMessage() + " (see " + firstPort.key() + " and " + host.key() + ")", e);
    }
  }

  private static int proxyThreads(Settings settings) {
    int threads = settings.get(ProcessSettings.PROXY_THREADS);
    return threads == 0 ? Runtime.getRuntime().availableProcessors() : threads;
  }

  /** Numbered processes take the ports after the first. Zero, for any free port, stays zero. */
  private int port(Setting<Integer> firstPort, int offset) {
    int first = settings.get(firstPort);
    if (first + offset > 65_535) {
      throw new SettingException(
          "%s is too high: %s would take port %d".formatted(firstPort.key(), name, first + offset));
    }
    return first == 0 ? 0 : first + offset;
  }
}
