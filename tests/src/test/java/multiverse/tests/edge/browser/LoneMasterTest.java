package multiverse.tests.edge.browser;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.management.JMException;
import multiverse.tests.harness.Certificates;
import multiverse.tests.harness.Ports;
import multiverse.tests.harness.Run;
import multiverse.tests.harness.ScratchWorld;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** A master that runs alone, and one of its worlds, which trusts nobody. Both speak TLS. */
class LoneMasterTest {
  private static ScratchWorld master;
  private static ScratchWorld world;
  private static Path authority;

  @BeforeAll
  static void start() throws IOException {
    master =
        new ScratchWorld().set("master_port", Ports.free()).set("master_webport", Ports.free());
    world = new ScratchWorld().set("tls_terminator", true);
    Certificates certificates = new Certificates(master.folder());
    authority = certificates.authority();
    Certificates.Pem pem = certificates.issue("server", "DNS:localhost,IP:127.0.0.1");
    for (ScratchWorld each : new ScratchWorld[] {master, world}) {
      each.set("tls_certificate", pem.certificate()).set("tls_key", pem.key());
      each.set("master_key", "0123456789abcdef".repeat(2));
    }
    // The second world is listed at the first one's address, so that its tokens go astray.
    String login = "localhost:" + world.port("worldmgrport");
    master.set("master_worlds", "sampleworld=" + login + ", second=" + login);
    master.set("web_origins", "https://localhost:" + world.port("webport"));
    world.set("master_url", "wss://localhost:" + master.port("master_webport"));

    Run starting = world.multiverse("start");
    master.multiverse("master").succeeds();
    Files.writeString(master.folder().resolve("all.csv"), "ann,ann's secret\nop,op's secret,yes\n");
    master.multiverse("account", "import", "all.csv").succeeds();
    starting.succeeds();
  }

  @AfterAll
  static void stop() throws IOException {
    master.close();
    world.close();
  }

  @Test
  void botsFindTheirWorldByTheirProperties() throws IOException {
    String overTcp = "ms_tcp_port=" + master.port("master_port");
    bot("tcp", overTcp, "world_id=SampleWorld").succeeds();
    bot(
            "quic",
            "ms_tcp_port=" + Ports.free(),
            "ms_rdp_port=" + master.port("master_port"),
            "world_id=sampleworld")
        .succeeds();
  }

  @Test
  @EnabledIfSystemProperty(
      named = "full",
      matches = "true",
      disabledReason = "each case starts a JVM")
  void whatGoesToTheWrongPlaceIsRefusedWithTheCause() throws IOException {
    String overTcp = "ms_tcp_port=" + master.port("master_port");
    assertThat(bot("tcp", overTcp, "world_id=second").exitsWith(1))
        .contains("the token is for the world second");
    assertThat(
            bot(
                    "tcp",
                    overTcp,
                    "world_id=sampleworld",
                    "login_port_override=" + master.port("master_port"))
                .exitsWith(1))
        .contains("this is a master's port");
    assertThat(bot("tcp", "ms_tcp_port=" + world.port("worldmgrport")).exitsWith(1))
        .contains("accounts are at its master");
    assertThat(world.multiverse("account", "operator", "ann").exitsWith(1))
        .contains("accounts are at its master");
    assertThat(master.multiverse("account", "operator", "steam:1").succeeds())
        .contains("run this at each world");
    assertThat(master.log("master")).contains("that is the address of the world sampleworld");
  }

  @Test
  void thePageSignsInQueuesAndLetsOnlyOperatorsWatch() throws IOException, JMException {
    try (Browser browser = new Browser("https://localhost:" + world.port("webport") + "/", false)) {
      signInToWatch(browser, "ann", "ann's secret");
      browser.awaitText("#gate-problem", "only operators");

      browser.show("play");
      signInToPlay(browser, "a wrong guess");
      browser.awaitText("#join-problem", "the name or the password is wrong");
      world.beans("world").set("plugin=Proxy", "MaxConcurrentUsers", 0);
      try {
        signInToPlay(browser, "ann's secret");
        browser.type("#new-character", "Annie");
        browser.find("#create-character").click();
        browser.awaitText("#notice", "You are number 1 of 1: the world is full");
        browser.find("#notice-cancel").click();
        browser.find("#characters .primary").click();
        browser.awaitText("#notice", "You are number 1 of 1");
      } finally {
        world.beans("world").set("plugin=Proxy", "MaxConcurrentUsers", 10);
      }
      browser.awaitText("#player-name", "Annie");
      assertThat((String) browser.run("return JSON.stringify([localStorage, sessionStorage]);"))
          .doesNotContain("secret");
      master.multiverse("account", "ban", "ann", "--reason", "griefing").succeeds();
      browser.awaitText("#join-problem", "the account is banned: griefing");

      browser.show("overview");
      signInToWatch(browser, "op", "op's secret");
      browser.awaitText("#members", "proxy_1");
      browser.show("watch");
      Run.eventually(() -> assertThat(browser.run("return world.spectator.live;")).isEqualTo(true));
    }
  }

  private static void signInToWatch(Browser browser, String name, String password) {
    browser.type("#operator-name", name);
    browser.type("#operator-password", password);
    browser.find("#operator-form button").click();
  }

  private static void signInToPlay(Browser browser, String password) {
    browser.type("#username", "ann");
    browser.type("#password", password);
    browser.find("#sign-in").click();
  }

  private static Run bot(String transport, String... lines) throws IOException {
    Path properties =
        Files.writeString(
            world.folder().resolve("client.props"),
            "use_master_server=true\nms_hostname=localhost\nusername=op\npassword=op's secret\n"
                + String.join("\n", lines));
    return world.launch(
        "bin/simpleclient.sh",
        "--exit-after-login",
        "--transport=" + transport,
        "--tls-ca=" + authority,
        "-e=" + properties);
  }
}
