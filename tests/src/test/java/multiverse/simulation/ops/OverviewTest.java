package multiverse.simulation.ops;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.MessageLite;
import io.netty.buffer.ByteBuf;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import multiverse.app.simulation.SimProcess;
import multiverse.app.simulation.SimSocket;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.ops.overview.OverviewFeed;
import multiverse.platform.role.RequestWatch;
import multiverse.platform.role.RoleContext;
import multiverse.platform.role.Trust;
import multiverse.protocol.FindEntities;
import multiverse.protocol.FoundEntities;
import multiverse.protocol.MapRequest;
import multiverse.protocol.Move;
import multiverse.protocol.Observe;
import multiverse.protocol.Overview;
import multiverse.protocol.Population;
import multiverse.protocol.Spectate;
import multiverse.protocol.WorldMap;
import multiverse.settings.Settings;
import multiverse.simulation.harness.ScriptedWorld;
import multiverse.simulation.harness.SimClient;
import multiverse.simulation.harness.SimView;
import multiverse.simulation.harness.SimWorld;
import multiverse.tracing.Tracing;
import multiverse.wire.Frames;
import multiverse.wire.MessageType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the page is told of instances, and of processes that fail. */
class OverviewTest {
  private static final String SCRIPT =
      ScriptedWorld.SPAWN
          + """
          cave = world.instance_template("cave", keep_empty=5)
          cave.marker("spawn", (3, 3))
          cave.marker("deep", (3, 300))
          """;

  /** Two missed heartbeats, and the wait for the next report. */
  private static final long NOTICED_MS = 4500;

  @TempDir Path folder;
  private ScriptedWorld world;
  private SimWorld sim;
  private SimClient player;
  private Page page;

  @BeforeEach
  void start() {
    world = new ScriptedWorld(folder, SCRIPT);
    sim = world.sim;
    SimProcess login = sim.login.process();
    OverviewFeed feed =
        new OverviewFeed(
            new RoleContext(
                "login",
                login,
                sim.time,
                sim.random,
                sim.bus.connect(login),
                sim.store.connect(login),
                Settings.DEFAULTS,
                new RequestWatch(Tracing.OFF),
                new Trust(Settings.DEFAULTS, "", Optional.empty())));
    page = new Page();
    page.socket = new SimSocket(sim.time, login, feed, true, page);
    observe(0);
    player = world.login();
    sim.run(4000);
    assertThat(overview().getTroublesList()).isEmpty();
    assertThat(overview().getWorldStale()).isFalse();
  }

  @AfterEach
  void stop() throws SQLException {
    world.close();
  }

  @Test
  void searchTheMapAndASpectatorReachIntoAnInstance() {
    SimClient outside = world.login();
    world.run(player, "/instance den cave");
    long den = world.instanceOf(player);
    sim.run(2000);

    FoundEntities.Entity found = find(player.name, false).getEntities(0);
    assertThat(found.getInstance()).isEqualTo(den).isPositive();
    assertThat(found.getInstanceName()).isEqualTo("den");
    assertThat(overview().getInstancesList())
        .extracting(Overview.Instance::getId)
        .containsExactly(0L, den);
    assertThat(page.last(Population.class).getDots().getXDmList()).containsExactly(100);
    assertThat(page.last(Population.class).getEntitiesElsewhere()).isEqualTo(1);
    assertThat(find("", true).getEntitiesList())
        .extracting(entity -> entity.getAppearance().getOid())
        .containsExactly(outside.oid());
    observe(den);
    sim.run(1500);
    assertThat(page.last(Population.class).getDots().getXDmList()).containsExactly(30);

    Page camera = spectate(den);
    camera.socket.write(MapRequest.getDefaultInstance());
    camera.socket.write(
        Move.newBuilder()
            .setMotion(Motion.standing(new Point(20, 0, 0), 0, sim.time.nowMs()).toWire())
            .build());
    sim.run(1000);
    assertThat(camera.view.entity(player.oid())).isNotNull();
    assertThat(camera.view.entity(outside.oid())).isNull();
    assertThat(camera.last(WorldMap.class).getMarkersList())
        .anyMatch(marker -> marker.getName().equals("deep"));

    assertThat(overview().getClosedInstance()).isZero();
    world.run(player, "/instance main");
    sim.runUntil(() -> overview().getClosedInstance() == den);
    assertThat(camera.view.entity(player.oid())).isNull();
    assertThat(overview().getInstanceCount()).isEqualTo(1);
  }

  @Test
  void aSpectatorOfAnInstanceThatDoesNotExistSeesNobody() {
    List<Page> cameras = List.of(spectate(0), spectate(999), spectate(Long.MIN_VALUE));
    sim.run(3000);
    assertThat(cameras)
        .extracting(camera -> camera.view.entity(player.oid()) != null)
        .containsExactly(true, false, false);
  }

  @Test
  void aDeadWorldManagerIsMarkedAndItsSuccessorNamed() {
    sim.managers.get(0).process().kill();
    sim.run(NOTICED_MS);
    assertThat(overview().getTroublesList()).singleElement().asString().startsWith("wmgr_1 ");
    assertThat(page.last(Population.class).getIncomplete()).isTrue();

    sim.run(6000);
    assertThat(overview().getDownList())
        .extracting(Overview.Member::getName)
        .containsExactly("wmgr_1");
    assertThat(overview().getTroublesList())
        .containsExactly("wmgr_1 is down. The terrain of wmgr_1 has gone to wmgr_2.");
    assertThat(events())
        .containsSubsequence(
            "wmgr_1 has fallen silent",
            "wmgr_1 is down",
            "The terrain of wmgr_1 has gone to wmgr_2");
    assertThat(overview().getWorldStale()).isFalse();
    assertThat(page.last(Population.class).getIncomplete()).isFalse();
  }

  @Test
  void aWorldWithoutWorldManagersDoesNotLookEmptyAndHealthy() {
    sim.managers.forEach(node -> node.process().kill());
    sim.run(NOTICED_MS);
    assertThat(overview().getWorldStale()).isTrue();
    sim.run(5000);
    assertThat(overview().getTroublesList())
        .contains(
            "wmgr_2 is down, and nothing has taken over.",
            "No world manager is running, so the world stands still.");
    assertThat(find(player.name, false).getIncomplete()).isTrue();

    sim.addManager();
    sim.runUntil(() -> !overview().getWorldStale());
    assertThat(events()).contains("wmgr_3 has started", "The terrain of wmgr_2 has gone to wmgr_3");
  }

  @Test
  void aDeadProxyAndADeadMobProcessAreToldApartByWhatTookOver() {
    sim.proxies.get(0).process().kill();
    sim.mobRoles.get(0).process().kill();
    sim.run(9000);
    assertThat(overview().getTroublesList())
        .containsExactly(
            "mob_1 is down, and nothing has taken over.",
            "proxy_1 is down. The players of proxy_1 go to proxy_2.");
    assertThat(overview().getWorldStale()).isFalse();
  }

  @Test
  void anOutageOfTheBusIsNamedAndBlamedOnNoProcess() {
    int members = overview().getMembersCount();
    sim.bus.down = true;
    sim.run(NOTICED_MS);
    assertThat(overview().getBusDown()).isTrue();
    sim.run(15_000);
    assertThat(overview().getTroublesList())
        .singleElement()
        .asString()
        .startsWith("The bus is down");
    assertThat(overview().getMembersCount()).isEqualTo(members);

    sim.bus.down = false;
    sim.run(NOTICED_MS);
    assertThat(overview().getTroublesList()).isEmpty();
    assertThat(failures()).containsExactly("The bus is down, or login is cut off from it");
    assertThat(events()).last().asString().startsWith("The bus is back, after ");
  }

  @Test
  void loginsOwnStallIsBlamedOnNobodyElse() {
    sim.login.process().pause();
    sim.run(10_000);
    sim.login.process().resume();
    sim.run(NOTICED_MS);
    assertThat(failures()).containsExactly("login stood still for 10 s");
    assertThat(overview().getTroublesList()).isEmpty();
  }

  @Test
  void anOrderlyStopIsNoFailure() {
    sim.retire(sim.managers.get(0));
    sim.retire(sim.proxies.get(0));
    sim.run(10_000);
    assertThat(events())
        .contains(
            "wmgr_1 has stopped",
            "proxy_1 has stopped",
            "The terrain of wmgr_1 has gone to wmgr_2");
    assertThat(failures()).isEmpty();
    assertThat(page.all(Overview.class))
        .allMatch(overview -> overview.getTroublesCount() + overview.getDownCount() == 0);
  }

  private void observe(long instance) {
    page.socket.write(
        Observe.newBuilder()
            .setProtocolVersion(Frames.PROTOCOL_VERSION)
            .setPopulation(true)
            .setInstance(instance)
            .build());
  }

  private Page spectate(long instance) {
    Page camera = new Page();
    camera.socket = sim.connectToProxy("proxy_1", true, camera);
    camera.socket.write(
        Spectate.newBuilder()
            .setProtocolVersion(Frames.PROTOCOL_VERSION)
            .setInstance(instance)
            .build());
    sim.run(500);
    return camera;
  }

  private FoundEntities find(String text, boolean inObservedInstance) {
    int answers = page.all(FoundEntities.class).size();
    page.socket.write(
        FindEntities.newBuilder().setText(text).setInObservedInstance(inObservedInstance).build());
    sim.runUntil(() -> page.all(FoundEntities.class).size() > answers);
    return page.last(FoundEntities.class);
  }

  private Overview overview() {
    return page.last(Overview.class);
  }

  private List<String> events() {
    return overview().getEventsList().stream().map(Overview.Event::getText).toList();
  }

  private List<String> failures() {
    return overview().getEventsList().stream()
        .filter(Overview.Event::getFailure)
        .map(Overview.Event::getText)
        .toList();
  }

  /** One of the page's connections. */
  private static final class Page implements SimSocket.Peer {
    final List<MessageLite> received = new ArrayList<>();
    final SimView view = new SimView();
    SimSocket socket;

    @Override
    public void onFrame(MessageType type, ByteBuf payload) {
      if (type == MessageType.PERCEPTION) {
        view.read(payload);
      } else {
        received.add(type.parse(payload));
      }
    }

    @Override
    public void onClosed() {
      throw new AssertionError("closed after " + received.get(received.size() - 1));
    }

    <M> List<M> all(Class<M> type) {
      return received.stream().filter(type::isInstance).map(type::cast).toList();
    }

    <M> M last(Class<M> type) {
      return all(type).get(all(type).size() - 1);
    }
  }
}
