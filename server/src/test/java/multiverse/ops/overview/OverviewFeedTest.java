package multiverse.ops.overview;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.protobuf.MessageLite;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import multiverse.cluster.messages.Census;
import multiverse.cluster.messages.Member;
import multiverse.cluster.messages.TerritoryRecord;
import multiverse.cluster.messages.Topics;
import multiverse.edge.link.Link;
import multiverse.edge.link.LinkHandler;
import multiverse.edge.link.Transport;
import multiverse.edge.transport.NettyLoop;
import multiverse.platform.bus.Bus;
import multiverse.platform.bus.MemoryBus;
import multiverse.platform.role.Loop;
import multiverse.platform.role.RequestWatch;
import multiverse.platform.role.RoleContext;
import multiverse.platform.role.RoleSettings;
import multiverse.platform.role.Trust;
import multiverse.protocol.Appearance;
import multiverse.protocol.EntityKind;
import multiverse.protocol.FindEntities;
import multiverse.protocol.FoundEntities;
import multiverse.protocol.Goodbye;
import multiverse.protocol.MotionData;
import multiverse.protocol.Observe;
import multiverse.protocol.Overview;
import multiverse.protocol.Population;
import multiverse.protocol.Reason;
import multiverse.settings.Settings;
import multiverse.store.Store;
import multiverse.tracing.Tracing;
import multiverse.wire.Frames;
import multiverse.wire.MessageType;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The test plays the world managers, on a frozen clock. */
class OverviewFeedTest {
  private static final Store SILENT_STORE =
      new Store() {
        @Override
        public <T> CompletableFuture<T> submit(String callName, Function<Handle, T> work) {
          return new CompletableFuture<>();
        }
      };

  private final EmbeddedChannel time = new EmbeddedChannel();
  private final Loop loop = new NettyLoop(time.eventLoop());
  private final Census.Builder west = Census.newBuilder().setManager("wmgr_1").setLast(true);
  private final Census.Builder east = Census.newBuilder().setManager("wmgr_2").setLast(true);
  private final List<Census.Builder> answering = new ArrayList<>(List.of(west, east));
  private long nowMs = 1_000_000;
  private Bus bus;
  private OverviewFeed feed;

  @BeforeEach
  void start() {
    time.freezeTime();
    bus = new MemoryBus().connect(loop);
    Settings settings = Settings.DEFAULTS.with("multiverse.bot_key", "sesame", "test");
    feed =
        new OverviewFeed(
            new RoleContext(
                "overview",
                loop,
                () -> nowMs,
                new Random(1),
                bus,
                SILENT_STORE,
                settings,
                new RequestWatch(Tracing.OFF),
                new Trust(settings, settings.get(RoleSettings.BOT_KEY), Optional.empty())));
    bus.subscribe(
        Topics.CENSUS_REQUESTS,
        request ->
            answering.forEach(
                census -> bus.publish(Topics.census(request.getReplyTo()), census.build())));
    run(100);
    bus.publish(
        Topics.TERRITORY,
        TerritoryRecord.newBuilder()
            .setVersion(1)
            .addManagers("wmgr_1-a")
            .addManagers("wmgr_2-b")
            .build());
    add(west, 12, "Wolf 7", -300);
    add(east, 7, "Ann", 40);
    add(east, 8, "Joanna", 50);
  }

  @Test
  void tellsOfRebalancingAndOfItsPause() {
    Page page = new Page(true).observe("sesame", false);
    TerritoryRecord.Builder record =
        TerritoryRecord.newBuilder().setVersion(2).addManagers("wmgr_1-a").addManagers("wmgr_2-b");
    record.getAssignmentBuilder().setRebalances(1).setPaused(true);
    bus.publish(Topics.TERRITORY, record.build());
    run(1500);
    List<Overview> overviews = page.got(Overview.class);
    Overview last = overviews.get(overviews.size() - 1);
    assertThat(last.getBalancingPaused()).isTrue();
    assertThat(last.getEventsList())
        .map(Overview.Event::getText)
        .contains(
            "The territory has changed to share the load", "An operator has paused balancing");
  }

  @Test
  void takesNoCensusUnlessOneIsWantedAndThenOneForAll() {
    Page idle = new Page(true).observe("sesame", false);
    run(10_000);
    assertThat(feed.censuses.get()).isZero();
    assertThat(idle.got(Overview.class)).hasSizeBetween(10, 12);

    List<Page> pages =
        List.of(new Page(true).observe("sesame", true), new Page(true).observe("sesame", true));
    run(10_000);
    assertThat(feed.censuses.get()).isEqualTo(10);
    assertThat(pages).allSatisfy(page -> assertThat(page.got(Population.class)).hasSize(10));
    assertThat(idle.got(Population.class)).isEmpty();

    pages.forEach(page -> page.handler.onClosed());
    run(10_000);
    assertThat(feed.censuses.get()).isEqualTo(10);
  }

  @Test
  void showsEntitiesTerritoriesAndEachHandOffOnce() {
    east.addHandOffsBuilder().setOid(7).setTimeMs(nowMs + 1500).setX(4);
    Page page = new Page(true).observe("sesame", true);
    run(5000);

    Population population = page.got(Population.class).get(0);
    assertThat(population.getDots().getXDmList()).containsExactly(-3000, 400, 500);
    assertThat(population.getDots().getManagerList())
        .map(population::getRoles)
        .containsExactly("wmgr_1", "wmgr_2", "wmgr_2");
    assertThat(population.getAreasList())
        .extracting(
            area -> population.getRoles(area.getManager()),
            Population.Area::getMinX,
            Population.Area::getMaxX)
        .containsExactly(
            tuple("wmgr_1", Double.NEGATIVE_INFINITY, 0.0),
            tuple("wmgr_2", 0.0, Double.POSITIVE_INFINITY));
    Population.Grid grid = population.getTerritories();
    int firstEast = (int) (-grid.getMinX() / grid.getSquareM());
    assertThat(grid.getValuesList().subList(firstEast - 1, firstEast + 1))
        .map(population::getRoles)
        .containsExactly("wmgr_1", "wmgr_2");
    assertThat(page.got(Population.class))
        .flatMap(Population::getHandOffsList)
        .map(Population.HandOff::getName)
        .containsExactly("Ann");
  }

  @Test
  void aLargeWorldIsSentAsDensityAndCountedLessOften() {
    for (int i = 0; i < 19_997; i++) {
      add(west, 100 + i, "bot", -50 * i);
    }
    Page page = new Page(true).observe("sesame", true);
    run(12_000);

    assertThat(feed.censuses.get()).isEqualTo(3);
    Population population = page.got(Population.class).get(0);
    assertThat(population.hasDots()).isFalse();
    assertThat(population.getDensity().getValuesList().stream().mapToInt(count -> count).sum())
        .isEqualTo(20_000);
    assertThat(population.getSerializedSize()).isLessThan(10_000);
  }

  @Test
  void findsByOidOrPartOfANameEvenWhileAWorldManagerIsSilent() {
    Page page = new Page(true).observe("sesame", false);
    assertThat(page.find("7")).containsExactly("Ann on wmgr_2", "Wolf 7 on wmgr_1");
    answering.remove(0);
    assertThat(page.find(" ANN ")).containsExactly("Ann on wmgr_2", "Joanna on wmgr_2");
    assertThat(page.find("wolf")).isEmpty();
  }

  @Test
  void reportsMessagesASecondAndSaysWhenTheyAreOld() {
    Page page = new Page(true).observe("sesame", false);
    for (int beat = 0; beat < 3; beat++) {
      bus.publish(
          Topics.MEMBERS,
          Member.newBuilder()
              .setName("proxy_1")
              .setId("proxy_1-a")
              .setMessages(9000 + 250 * beat)
              .build());
      run(1000);
    }
    assertThat(page.last(Overview.class).getMembers(0).getMessagesPerS()).isEqualTo(250);
    run(6000);
    assertThat(page.last(Overview.class).getBusDown()).isTrue();
  }

  @Test
  void anotherHostNeedsTheKey() {
    Page stranger = new Page(false).observe("guess", true);
    Page hasty = new Page(false);
    hasty.handler.onMessage(FindEntities.getDefaultInstance(), 2);
    Page operator = new Page(false).observe("sesame", true);
    run(2000);

    assertThat(stranger.received)
        .singleElement()
        .extracting(message -> ((Goodbye) message).getReason())
        .isEqualTo(Reason.NOT_TRUSTED);
    assertThat(hasty.received).singleElement().isInstanceOf(Goodbye.class);
    assertThat(operator.got(Population.class)).isNotEmpty();
  }

  @Test
  void aSlowReaderMissesReportsAndASilentOneIsDropped() {
    Page page = new Page(true).observe("sesame", true);
    page.backlogBytes = 1;
    run(62_000);
    assertThat(page.received).hasSize(2);
    assertThat(page.last(Goodbye.class).getReason()).isEqualTo(Reason.SILENCE);
  }

  @Test
  void observersAreLimited() {
    for (int i = 0; i < OverviewFeed.MAX_OBSERVERS; i++) {
      new Page(true).observe("sesame", false);
    }
    assertThat(new Page(true).observe("sesame", false).last(Goodbye.class).getReason())
        .isEqualTo(Reason.UNAVAILABLE);
  }

  private static void add(Census.Builder census, long oid, String name, int xM) {
    census
        .addEntriesBuilder()
        .setAppearance(Appearance.newBuilder().setOid(oid).setName(name).setKind(EntityKind.PLAYER))
        .setMotion(MotionData.newBuilder().setXMm(1000 * xM))
        .setController("proxy_1");
  }

  private void run(long durationMs) {
    for (long endMs = nowMs + durationMs; nowMs < endMs; ) {
      nowMs += 50;
      time.advanceTimeBy(50, TimeUnit.MILLISECONDS);
      time.runPendingTasks();
    }
  }

  private final class Page implements Link {
    final List<MessageLite> received = new ArrayList<>();
    final boolean loopback;
    final LinkHandler handler = feed.accept(this);
    long backlogBytes;

    Page(boolean loopback) {
      this.loopback = loopback;
    }

    Page observe(String key, boolean population) {
      handler.onMessage(
          Observe.newBuilder()
              .setProtocolVersion(Frames.PROTOCOL_VERSION)
              .setBotKey(key)
              .setPopulation(population)
              .build(),
          10);
      return this;
    }

    List<String> find(String text) {
      handler.onMessage(FindEntities.newBuilder().setText(text).build(), 10);
      run(3000);
      return last(FoundEntities.class).getEntitiesList().stream()
          .map(found -> found.getAppearance().getName() + " on " + found.getManager())
          .toList();
    }

    <M> List<M> got(Class<M> type) {
      return received.stream().filter(type::isInstance).map(type::cast).toList();
    }

    <M> M last(Class<M> type) {
      return got(type).get(got(type).size() - 1);
    }

    @Override
    public ByteBuf newBuffer(int capacityBytes) {
      return Unpooled.buffer(capacityBytes);
    }

    @Override
    public void send(ByteBuf frames) {
      Frames.read(
          frames,
          Frames.MAX_SERVER_FRAME_BYTES,
          (type, payload, size) -> received.add(MessageType.withNumber(type).parse(payload)));
    }

    @Override
    public long backlogBytes() {
      return backlogBytes;
    }

    @Override
    public void close() {
      loop.execute(handler::onClosed);
    }

    @Override
    public InetAddress peer() {
      return InetAddress.getLoopbackAddress();
    }

    @Override
    public Transport transport() {
      return Transport.TCP;
    }

    @Override
    public boolean isLoopback() {
      return loopback;
    }
  }
}
