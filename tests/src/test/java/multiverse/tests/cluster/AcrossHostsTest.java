package multiverse.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import multiverse.tests.harness.NatsServer;
import multiverse.tests.harness.Needs;
import multiverse.tests.harness.Postgres;
import multiverse.tests.harness.Run;
import multiverse.tests.harness.ScratchWorld;
import org.junit.jupiter.api.Test;

/** Roles, services and bots on hosts of their own, so that nothing can lean on localhost. */
class AcrossHostsTest {
  private static final String BOT_KEY = "shared with the bots";

  @Test
  void rolesOnTwoHostsServeBotsOnAThird() throws IOException {
    try (Hosts hosts = new Hosts()) {
      Hosts.Host services = hosts.add();
      try (NatsServer nats =
              new NatsServer(
                  services.prefix(), services.address(), "--user", "world", "--pass", "secret");
          Postgres postgres = new Postgres(services.prefix(), services.address());
          ScratchWorld first = server(hosts.add(), nats, postgres);
          ScratchWorld second = server(hosts.add(), nats, postgres);
          ScratchWorld bots = new ScratchWorld().under(hosts.add().prefix())) {
        first.start("--cluster");
        Run proxy = second.multiverse("proxy");
        second.multiverse("wmgr", "--foreground").awaitOutput("wmgr_2 is ready");
        assertThat(proxy.succeeds()).contains("proxy_2");
        assertThat(first.multiverse("status").succeeds())
            .containsPattern("proxy_2 +elsewhere +running")
            .containsPattern("wmgr_2 +elsewhere +running");

        bots.set("bind_address", first.loginAddress().getHostString())
            .set("worldmgrport", first.port("worldmgrport"));
        assertThat(bots.client("simpleclient.sh", "--exit-after-login").exitsWith(1))
            .contains("bot_key");
        Run walk =
            bots.environment("MV_BOT_KEY", BOT_KEY)
                .client(
                    "multisimple.sh",
                    "" + Needs.size(40, 500),
                    "--json",
                    "run.json",
                    "--max-lag",
                    "60000",
                    "--duration",
                    "" + Needs.size(6, 30));
        Run.eventually(
            () -> {
              assertThat(first.var().resolve("run/proxy_1.state"))
                  .content()
                  .containsPattern(" [1-9]\\d* players");
              assertThat(second.var().resolve("run/proxy_2.state"))
                  .content()
                  .containsPattern(" [1-9]\\d* players");
            });
        assertThat(walk.succeeds()).contains("The server used");
        assertThat(bots.folder().resolve("run.json"))
            .content()
            .containsPattern("\"wmgr_2\":\\{\"cores\":");
        second.multiverse("stop").succeeds();
        first.multiverse("test").succeeds();
      }
    }
  }

  private static ScratchWorld server(Hosts.Host host, NatsServer nats, Postgres postgres) {
    ScratchWorld world =
        new ScratchWorld()
            .under(host.prefix())
            .set("bind_address", host.address())
            .set("bot_key", BOT_KEY);
    postgres.settings().forEach(world::set);
    return world.set("bus_url", nats.url()).set("bus_user", "world").set("bus_password", "secret");
  }
}
