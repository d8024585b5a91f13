package multiverse.simulation.ops;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import multiverse.app.simulation.SimProcess;
import multiverse.cluster.admin.AdminCommandHandler;
import multiverse.cluster.admin.AdminCommandSender;
import multiverse.cluster.admin.AdminCommandTarget;
import multiverse.cluster.messages.AdminCommand;
import multiverse.cluster.messages.AdminReply;
import multiverse.protocol.Ping;
import multiverse.settings.Settings;
import multiverse.simulation.harness.SimClient;
import multiverse.simulation.harness.SimWorld;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** An operator's commands, in a cluster whose bus and database fail. */
class AdminCommandsTest {
  private final SimWorld world =
      new SimWorld(
              1, SimWorld.EMPTY, Settings.DEFAULTS.with("multiverse.save_interval", "3600", "test"))
          .start(2, 2);
  private final SimProcess console = new SimProcess(world.time);
  private final AdminCommandSender sender =
      new AdminCommandSender(
          console,
          world.bus.connect(console),
          world.random,
          () -> Set.of("proxy_1", "proxy_2", "wmgr_1", "wmgr_2"));

  @BeforeEach
  void openHandlers() {
    Stream.concat(world.proxies.stream(), world.managers.stream())
        .forEach(
            node ->
                new AdminCommandHandler(
                        node.name(),
                        node.process(),
                        world.bus.connect(node.process()),
                        world.time,
                        List.of((AdminCommandTarget) node.role()))
                    .open());
    world.run(10);
  }

  @AfterEach
  void close() throws Exception {
    world.close();
  }

  @Test
  void overALossyBusEachCommandIsCarriedOutOnce() {
    List<SimClient> clients = Stream.generate(() -> world.clientAt(0, 0)).limit(8).toList();
    world.bus.lossRate = 0.2;
    List<String> lines = IntStream.range(0, 20).mapToObj(i -> "line " + i).toList();
    for (String line : lines) {
      assertThat(send(AdminCommand.newBuilder().setSay(line)).count()).isEqualTo(8);
    }
    world.run(100);
    assertThat(clients).allSatisfy(client -> assertThat(client.heard()).isEqualTo(lines));
  }

  @Test
  void aKickedPlayerLeavesViewsAtOnce() {
    SimClient watcher = world.clientAt(0, 0);
    SimClient kicked = world.clientAt(5, 0);
    kicked.resumes = false;
    world.runUntil(() -> watcher.sees(kicked));
    send(AdminCommand.newBuilder().setKick(AdminCommand.Kick.newBuilder().setOid(kicked.oid())));
    assertThat(world.runUntil(() -> !watcher.sees(kicked))).isLessThan(100);
  }

  @Test
  void playersAreFoundByNameAndByOid() {
    SimClient bystander = world.clientAt(0, 0);
    SimClient numbered = world.client();
    numbered.name = Long.toString(bystander.oid());
    numbered.login();
    world.clientAt(0, 0);
    AdminCommand.Find.Builder find =
        AdminCommand.Find.newBuilder().addNames(numbered.name).addOids(bystander.oid());
    assertThat(send(AdminCommand.newBuilder().setFind(find)).executed())
        .flatExtracting(AdminReply::getPlayersList)
        .extracting(AdminReply.Player::getOid)
        .containsExactlyInAnyOrder(bystander.oid(), numbered.oid());
  }

  @Test
  void aSaveIsReportedOnlyOnceItIsStored() {
    world.clientAt(-50, 0);
    world.clientAt(50, 0);
    world.run(1000);
    long savesBefore = saves();
    assertThat(send(AdminCommand.newBuilder().setSave(true)).count()).isEqualTo(2);
    assertThat(saves() - savesBefore).isEqualTo(2);

    world.store.down = true;
    assertThat(send(AdminCommand.newBuilder().setSave(true)).failures())
        .hasSize(2)
        .allMatch(failure -> failure.contains("the database is away"));
  }

  @Test
  void aStalledProcessIsNamed() {
    world.proxies.get(1).process().pause();
    AdminCommandSender.Answers answers = send(AdminCommand.newBuilder().setWho(""));
    assertThat(answers.executed()).hasSize(3);
    assertThat(answers.failures()).containsExactly("proxy_2 did not answer");
  }

  @Test
  void statsCountPacketsPayloadAndHeaders() {
    SimClient client = world.clientAt(0, 0);
    world.run(100);
    List<Long> before = received();
    IntStream.range(0, 10).forEach(i -> client.send(Ping.newBuilder().setId(1).build()));
    world.run(10);
    assertThat(received())
        .containsExactly(before.get(0) + 10, before.get(1) + 10 * 4, before.get(2) + 10 * 52);
  }

  private List<Long> received() {
    List<AdminReply.Flow> flows =
        send(AdminCommand.newBuilder().setStats(true)).executed().stream()
            .flatMap(process -> process.getClientsList().stream())
            .map(AdminReply.Clients::getReceived)
            .toList();
    return List.of(
        flows.stream().mapToLong(AdminReply.Flow::getPackets).sum(),
        flows.stream().mapToLong(AdminReply.Flow::getPayloadBytes).sum(),
        flows.stream().mapToLong(AdminReply.Flow::getOverheadBytes).sum());
  }

  private long saves() {
    return world.managers.stream().mapToLong(node -> node.role().mbean().getSaveCount()).sum();
  }

  private AdminCommandSender.Answers send(AdminCommand.Builder command) {
    CompletableFuture<AdminCommandSender.Answers> answers = sender.send(command);
    world.runUntil(answers::isDone);
    return answers.join();
  }
}
