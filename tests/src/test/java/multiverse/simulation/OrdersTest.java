package multiverse.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import multiverse.messages.Obedience;
import multiverse.messages.Order;
import multiverse.orders.OrderDesk;
import multiverse.orders.OrderTaker;
import multiverse.orders.Orders;
import multiverse.protocol.Ping;
import multiverse.settings.Settings;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** An operator's orders, in a cluster whose bus and database fail. */
class OrdersTest {
  private final SimWorld world =
      new SimWorld(
              1, SimWorld.EMPTY, Settings.DEFAULTS.with("multiverse.save_interval", "3600", "test"))
          .start(2, 2);
  private final SimProcess console = new SimProcess(world.time);
  private final Orders orders =
      new Orders(
          console,
          world.bus.connect(console),
          world.random,
          () -> Set.of("proxy_1", "proxy_2", "wmgr_1", "wmgr_2"));

  @BeforeEach
  void openDesks() {
    Stream.concat(world.proxies.stream(), world.managers.stream())
        .forEach(
            node ->
                new OrderDesk(
                        node.name(),
                        node.process(),
                        world.bus.connect(node.process()),
                        world.time,
                        List.of((OrderTaker) node.role()))
                    .open());
    world.run(10);
  }

  @AfterEach
  void close() throws Exception {
    world.close();
  }

  @Test
  void overALossyBusEachOrderIsCarriedOutOnce() {
    List<SimClient> clients = Stream.generate(() -> world.clientAt(0, 0)).limit(8).toList();
    world.bus.lossRate = 0.2;
    List<String> lines = IntStream.range(0, 20).mapToObj(i -> "line " + i).toList();
    for (String line : lines) {
      assertThat(give(Order.newBuilder().setSay(line)).count()).isEqualTo(8);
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
    give(Order.newBuilder().setKick(Order.Kick.newBuilder().setOid(kicked.oid())));
    assertThat(world.runUntil(() -> !watcher.sees(kicked))).isLessThan(100);
  }

  @Test
  void playersAreFoundByNameAndByOid() {
    SimClient bystander = world.clientAt(0, 0);
    SimClient numbered = world.client();
    numbered.name = Long.toString(bystander.oid());
    numbered.login();
    world.clientAt(0, 0);
    Order.Find.Builder find =
        Order.Find.newBuilder().addNames(numbered.name).addOids(bystander.oid());
    assertThat(give(Order.newBuilder().setFind(find)).obeyed())
        .flatExtracting(Obedience::getPlayersList)
        .extracting(Obedience.Player::getOid)
        .containsExactlyInAnyOrder(bystander.oid(), numbered.oid());
  }

  @Test
  void aSaveIsReportedOnlyOnceItIsStored() {
    world.clientAt(-50, 0);
    world.clientAt(50, 0);
    world.run(1000);
    long savesBefore = saves();
    assertThat(give(Order.newBuilder().setSave(true)).count()).isEqualTo(2);
    assertThat(saves() - savesBefore).isEqualTo(2);

    world.store.down = true;
    assertThat(give(Order.newBuilder().setSave(true)).failures())
        .hasSize(2)
        .allMatch(failure -> failure.contains("the database is away"));
  }

  @Test
  void aStalledProcessIsNamed() {
    world.proxies.get(1).process().pause();
    Orders.Answers answers = give(Order.newBuilder().setWho(""));
    assertThat(answers.obeyed()).hasSize(3);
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
    List<Obedience.Flow> flows =
        give(Order.newBuilder().setStats(true)).obeyed().stream()
            .flatMap(process -> process.getClientsList().stream())
            .map(Obedience.Clients::getReceived)
            .toList();
    return List.of(
        flows.stream().mapToLong(Obedience.Flow::getPackets).sum(),
        flows.stream().mapToLong(Obedience.Flow::getPayloadBytes).sum(),
        flows.stream().mapToLong(Obedience.Flow::getOverheadBytes).sum());
  }

  private long saves() {
    return world.managers.stream().mapToLong(node -> node.role().mbean().getSaveCount()).sum();
  }

  private Orders.Answers give(Order.Builder order) {
    CompletableFuture<Orders.Answers> answers = orders.give(order);
    world.runUntil(answers::isDone);
    return answers.join();
  }
}
