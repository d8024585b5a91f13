package multiverse.app.process;

import io.netty.channel.EventLoop;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import multiverse.app.process.ProcessName.Kind;
import multiverse.edge.link.LinkAcceptor;
import multiverse.game.accounts.Hashers;
import multiverse.game.accounts.OidcProvider;
import multiverse.game.accounts.WorldSockets;
import multiverse.game.instances.WorldSource;
import multiverse.metrics.MBeans;
import multiverse.ops.metrics.Engine;
import multiverse.ops.overview.OverviewFeed;
import multiverse.platform.role.Role;
import multiverse.roles.login.LoginRole;
import multiverse.roles.login.MasterRole;
import multiverse.roles.mob.MobRole;
import multiverse.roles.proxy.Proxy;
import multiverse.roles.social.SocialRole;
import multiverse.roles.world.WorldManager;
import multiverse.settings.Settings;
import org.jspecify.annotations.Nullable;

/** Builds the roles that a process runs, and starts them. */
final class ProcessRoles {
  private final RoleContexts contexts;
  private final Engine engine;
  private final List<Role> roles = new ArrayList<>();
  private final Map<PortBinding, List<LinkAcceptor>> acceptors = new LinkedHashMap<>();

  /** {@code world} is null unless one of the roles runs the world's script. */
  ProcessRoles(
      RoleContexts contexts,
      Engine engine,
      Listeners listeners,
      @Nullable Future<WorldSource> world)
      throws IOException, InterruptedException, ExecutionException {
    this.contexts = contexts;
    this.engine = engine;
    addClientRoles(listeners);
    if (world != null) {
      addScriptRoles(world.get());
    }
  }

  /** In the order of stopping. */
  List<Role> list() {
    return roles;
  }

  /** Starts the roles together, since each waits for the others, and lets clients reach them. */
  CompletableFuture<Void> start() {
    CompletableFuture<?>[] started =
        roles.stream().map(Role::start).toArray(CompletableFuture<?>[]::new);
    acceptors.forEach(PortBinding::open);
    return CompletableFuture.allOf(started);
  }

  private void addClientRoles(Listeners listeners) throws IOException {
    Settings settings = contexts.settings();
    if (listeners.loginLoop != null) {
      LoginRole login =
          new LoginRole(
              contexts.on(Kind.LOGIN, listeners.loginLoop),
              Hashers.pool(settings),
              OidcProvider.of(settings),
              listeners.loginEndpoint());
      add("Login", login);
      engine.registerPlugin("Master", login.masterMbean());
      acceptors.put(listeners.loginBinding, List.of(login));
    } else if (contexts.name().kind() == Kind.MASTER) {
      EventLoop loop = engine.newLoop("master");
      MasterRole master =
          new MasterRole(
              contexts.on(Kind.MASTER, loop),
              Hashers.pool(settings),
              OidcProvider.of(settings),
              new WorldSockets(settings));
      listeners.listenAsMaster(loop);
      add("Login", master);
      engine.registerPlugin("Master", master.masterMbean());
      acceptors.put(listeners.loginBinding, List.of(master));
    }
    if (contexts.name().servesPage()) {
      OverviewFeed feed = new OverviewFeed(contexts.on(Kind.LOGIN, engine.newLoop("overview")));
      MBeans.register("type=Overview", feed);
      acceptors.put(listeners.overviewBinding, List.of(feed));
    }
    if (listeners.proxyLoops != null) {
      Proxy proxy =
          new Proxy(contexts.onEach(Kind.PROXY, listeners.proxyLoops), listeners.proxyEndpoint);
      add("Proxy", proxy);
      acceptors.put(listeners.proxyBinding, proxy.shards());
    }
  }

  private void addScriptRoles(WorldSource world) {
    if (contexts.name().runs(Kind.SOCIAL)) {
      SocialRole social = new SocialRole(contexts.on(Kind.SOCIAL, engine.newLoop("social")), world);
      add("Social", social);
      social.serviceBeans().forEach(engine::registerPlugin);
    }
    if (contexts.name().runs(Kind.MOB)) {
      add("Mob", new MobRole(contexts.on(Kind.MOB, engine.newLoop("mob")), world));
    }
    if (contexts.name().runs(Kind.WMGR)) {
      add("WorldManager", new WorldManager(contexts.on(Kind.WMGR, engine.newLoop("wmgr")), world));
    }
  }

  private void add(String plugin, Role role) {
    roles.add(role);
    engine.registerPlugin(plugin, role.mbean());
  }
}
