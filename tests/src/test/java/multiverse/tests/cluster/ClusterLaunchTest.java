package multiverse.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.tools.attach.VirtualMachine;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import multiverse.tests.harness.Needs;
import multiverse.tests.harness.Run;
import multiverse.tests.harness.ScratchWorld;
import multiverse.tests.harness.Walkers;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/**
 * A cluster on one host, with SQLite and a private NATS, grown and restarted under walking bots.
 */
class ClusterLaunchTest {
  @AutoClose private final ScratchWorld world = new ScratchWorld();

  @Test
  void aClusterGrowsAndIsRestartedInTurnWithoutLosingASession() throws Exception {
    Needs.program("nats-server");
    world.start("--cluster");
    for (String secret : List.of("run/bus.properties", "run/nats.conf", "run/login.args")) {
      assertThat(
              PosixFilePermissions.toString(
                  Files.getPosixFilePermissions(world.var().resolve(secret))))
          .isEqualTo("rw-------");
    }
    assertThat(VirtualMachine.list())
        .anyMatch(
            jvm ->
                jvm.id().equals("" + world.pid("wmgr_1")) && jvm.displayName().contains("wmgr_1"));
    Walkers walkers = new Walkers(world, Needs.size(40, 500), "--expect-outages");
    walkers.awaitAllOn(world, "proxy_1");

    assertThat(world.multiverse("wmgr").succeeds()).contains("wmgr_2");
    assertThat(world.multiverse("proxy").succeeds()).contains("proxy_2");
    Run.eventually(
        () -> assertThat(world.sum("plugin=WorldManager", "Players", "wmgr_2")).isPositive());
    Run.eventually(
        () -> assertThat(world.sum("plugin=Proxy", "CurrentUsers", "proxy_2")).isPositive());
    walkers.awaitAllOn(world, "proxy_1", "proxy_2");
    assertThat(world.multiverse("status").succeeds())
        .containsPattern("wmgr_1 .*x < 0")
        .containsPattern("proxy_1 .*[1-9]\\d* players");

    long before = world.pid("wmgr_2");
    world.multiverse("restart", "--rolling").succeeds();
    assertThat(world.pid("wmgr_2")).isNotEqualTo(before);
    walkers.awaitAllOn(world, "proxy_1", "proxy_2");
    world.multiverse("drain", "wmgr_1").succeeds();
    Run.eventually(
        () ->
            assertThat(world.sum("plugin=WorldManager", "Players", "wmgr_2"))
                .isEqualTo(walkers.count()));
    assertThat(
            world.sum("plugin=Login", "TicketCount", "login")
                - world.sum("plugin=Login", "ResumeCount", "login"))
        .as("fresh logins")
        .isZero();
    walkers.finish();

    world.multiverse("stop").succeeds();
    Run.eventually(() -> assertThat(world.processes()).isEmpty());
  }
}
