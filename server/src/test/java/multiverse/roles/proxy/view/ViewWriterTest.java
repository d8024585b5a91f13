package multiverse.roles.proxy.view;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import com.google.protobuf.InvalidProtocolBufferException;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import multiverse.cluster.messages.BlockKey;
import multiverse.cluster.messages.Emission;
import multiverse.cluster.messages.Placement;
import multiverse.cluster.messages.Placements;
import multiverse.cluster.replication.BlockSource;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.geometry.Route;
import multiverse.geometry.Trajectory;
import multiverse.protocol.Appearance;
import multiverse.protocol.Audience;
import multiverse.protocol.Extension;
import multiverse.protocol.PropertyChange;
import multiverse.wire.Audiences;
import multiverse.wire.Data;
import multiverse.wire.Frames;
import multiverse.wire.MessageType;
import multiverse.wire.PerceptionReader;
import multiverse.wire.PerceptionReader.Seen;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Changes a scene at random, and compares what its viewers decode with a look at everything. */
class ViewWriterTest {
  /** No more than can enter a view in one flush. */
  private static final int MAX_ENTITIES = 400;

  private static final int STEPS = 100;
  private static final long STEP_MS = 50;

  private final List<Entity> entities = new ArrayList<>();
  private final List<Client> clients = new ArrayList<>();
  private final Random random = new Random();
  private long nowMs = 1_800_000_000_000L;
  private final Scene scene = new Scene(new AllBlocks(), () -> nowMs);
  private ViewWriter writer;
  private long lastOid;
  private double spreadM;
  private double speedMPerS;

  // Where nothing moves, an index is seldom built again. A long range has whole blocks within it.
  @ParameterizedTest
  @CsvSource({
    "1, 20, 60, 6",
    "2, 100, 300, 12",
    "3, 100, 150, 0",
    "4, 100, 40, 3",
    "5, 300, 250, 0",
    "6, 600, 250, 6"
  })
  void viewsAgreeWithBruteForce(long seed, double rangeM, double spreadM, double speedMPerS) {
    random.setSeed(seed);
    this.spreadM = spreadM;
    this.speedMPerS = speedMPerS;
    writer = new ViewWriter(scene, rangeM, (type, frames, bytes) -> {});
    while (entities.size() < MAX_ENTITIES - 20) {
      appear();
    }
    entities.subList(0, 6).forEach(own -> clients.add(new Client(own, rangeM)));
    for (int step = 0; step < STEPS; step++) {
      nowMs += STEP_MS;
      scene.near.restart(true);
      for (int changes = random.nextInt(40); changes > 0; changes--) {
        change(entities.get(random.nextInt(entities.size())));
      }
      scene.near.tellViewers(1, () -> true);
      for (int i = 0; i < clients.size(); i++) {
        // Those that are served together can share motions.
        if (i < 3 ? step % 3 == 0 : random.nextInt(i) == 0) {
          clients.get(i).flush();
        }
      }
      if (step % 10 == 0) {
        scene.tidy(clients.stream().map(client -> client.viewer).toList());
      }
    }
    assertThat(clients.stream().mapToInt(client -> client.eventCount).sum()).isPositive();
  }

  private void change(Entity entity) {
    long oid = entity.appearance.getOid();
    switch (random.nextInt(18)) {
      case 0 -> {
        if (entities.size() < MAX_ENTITIES) {
          appear();
        }
      }
      case 1 -> {
        if (entities.indexOf(entity) >= clients.size()) {
          entities.remove(entity);
          scene.onVanish(oid);
        }
      }
      case 2, 3 -> {
        entity.brokenMs = nowMs;
        move(entity, anyInstance(), from(near(Point.ORIGIN, spreadM)));
      }
      case 4 -> {
        entity.brokenMs = nowMs;
        entity.audience =
            entity.audience.getRestricted()
                ? Audiences.EVERYONE
                : Audiences.only(List.of(1L + random.nextInt(clients.size())));
        scene.onAudience(oid, entity.audience);
      }
      case 5, 6 -> changeProperty(entity);
      case 7, 8 -> emit(entity);
      case 9 -> move(entity, entity.instance, entity.trajectory);
      case 10, 11 -> strike(entity);
      default -> {
        double jumpM = random.nextInt(20) == 0 ? 2 : 0;
        move(entity, entity.instance, from(near(entity.position(), jumpM)));
      }
    }
  }

  /** A change and the event right after it share an entry, unless a client is served in between. */
  private void strike(Entity entity) {
    changeProperty(entity);
    maybeFlush();
    emit(entity);
    maybeFlush();
    if (random.nextBoolean()) {
      change(entity);
    }
  }

  private void maybeFlush() {
    if (random.nextInt(6) == 0) {
      clients.get(random.nextInt(clients.size())).flush();
    }
  }

  private void changeProperty(Entity entity) {
    Appearance.Builder next = entity.appearance.toBuilder();
    String name = "p" + random.nextInt(3);
    entity.appearance =
        (random.nextInt(4) == 0
                ? next.removeProperties(name)
                : next.putProperties(name, Data.encode(random.nextLong(5))))
            .build();
    scene.onProperties(entity.appearance);
  }

  /** The event carries the properties that its entity has at the time. */
  private void emit(Entity entity) {
    scene.onEvent(
        Emission.newBuilder()
            .setEvent(
                Extension.newBuilder()
                    .setSubject(entity.appearance.getOid())
                    .setId(++entity.lastEvent)
                    .putAllFields(entity.appearance.getPropertiesMap()))
            .setPublishedMs(nowMs)
            .build());
  }

  private void appear() {
    Entity entity = new Entity();
    entities.add(entity);
    scene.onAppear(entity.appearance, entity.placement(), entity.audience);
  }

  private void move(Entity entity, long instance, Trajectory next) {
    entity.instance = instance;
    entity.trajectory = next;
    scene.onMove(entity.appearance.getOid(), entity.placement());
    if (entities.indexOf(entity) < clients.size()) {
      clients.get(entities.indexOf(entity)).viewer.place(entity.placement());
    }
  }

  private Trajectory from(Point start) {
    if (speedMPerS > 0 && random.nextInt(4) == 0) {
      List<Point> points = Stream.iterate(start, last -> near(last, 15)).limit(4).toList();
      return Route.of(points, speedMPerS, nowMs);
    }
    return Motion.of(start, near(Point.ORIGIN, speedMPerS), 0, nowMs);
  }

  private Point near(Point centre, double offM) {
    return new Point(
        centre.x() + offM * random.nextDouble(-1, 1),
        0,
        centre.z() + offM * random.nextDouble(-1, 1));
  }

  private long anyInstance() {
    return random.nextInt(10) == 0 ? 2 : 1;
  }

  private final class Entity {
    Appearance appearance = Appearance.newBuilder().setOid(++lastOid).build();
    Audience audience = Audiences.EVERYONE;
    long instance = anyInstance();
    Trajectory trajectory = from(near(Point.ORIGIN, spreadM));
    int lastEvent;

    /** When it was last teleported, hidden or revealed, so that a viewer may miss events. */
    long brokenMs;

    Point position() {
      return trajectory.positionAt(nowMs);
    }

    Placement placement() {
      return Placements.of(instance, trajectory);
    }
  }

  private final class Client implements Viewer.Listener, PerceptionReader.Listener {
    final Viewer viewer;
    int eventCount;
    private final Entity own;
    private final double rangeM;
    private final PerceptionReader reader = new PerceptionReader(this);
    private final Map<Long, Seen> view = new HashMap<>();
    private final Map<Long, List<Integer>> newEvents = new HashMap<>();

    /** For those in view at the last flush, the last event that they had by then. */
    private final Map<Long, Integer> lastEvents = new HashMap<>();

    private long flushedMs;

    Client(Entity own, double rangeM) {
      this.own = own;
      this.rangeM = rangeM;
      viewer = new Viewer(scene, own.appearance.getOid(), own.placement(), 1 << 30, this);
    }

    void flush() {
      newEvents.clear();
      ByteBuf frames = writer.perceive(viewer, nowMs, 0);
      while (frames.isReadable()) {
        Frames.read(frames, Frames.MAX_SERVER_FRAME_BYTES, (type, in, bytes) -> read(type, in));
      }
      int seenCount = 0;
      for (Entity entity : entities) {
        seenCount += check(entity) ? 1 : 0;
      }
      assertThat(view.size()).as("with those that have vanished").isEqualTo(seenCount);
      flushedMs = nowMs;
    }

    /** Returns true if it is in view. */
    private boolean check(Entity entity) {
      long oid = entity.appearance.getOid();
      double distanceM =
          entity.instance == own.instance && Audiences.admits(entity.audience, oid, viewer.oid)
              ? entity.position().groundDistanceTo(own.position())
              : Double.POSITIVE_INFINITY;
      Seen seen = view.get(oid);
      if (seen == null) {
        require(distanceM > rangeM, oid, "is missing");
        lastEvents.remove(oid);
        return false;
      }
      require(distanceM <= 1.05 * rangeM, oid, "is left over");
      require(seen.trajectory().equals(entity.trajectory), oid, "is misplaced");
      require(seen.appearance().equals(entity.appearance), oid, "has wrong properties");
      Integer had = lastEvents.put(oid, entity.lastEvent);
      if (had != null && entity != own) {
        List<Integer> events = newEvents.getOrDefault(oid, List.of());
        int last = had;
        for (int event : events) {
          require(event > last, oid, "has an event twice or out of order");
          last = event;
        }
        require(
            events.size() == entity.lastEvent - had
                || Math.max(entity.brokenMs, own.brokenMs) >= flushedMs,
            oid,
            "has lost an event");
      }
      return true;
    }

    private void require(boolean holds, long oid, String otherwise) {
      if (!holds) {
        fail("In the view of %d at %d, %d %s", viewer.oid, nowMs, oid, otherwise);
      }
    }

    private void read(int type, ByteBuf payload) {
      try {
        if (type == MessageType.PERCEPTION.number()) {
          reader.read(payload);
        } else if (type == MessageType.PROPERTY_CHANGE.number()) {
          reader.apply(PropertyChange.parseFrom(payload.nioBuffer()));
        } else {
          Extension event = Extension.parseFrom(payload.nioBuffer());
          long oid = event.getSubject();
          require(view.containsKey(oid), oid, "has an event while out of view");
          require(oid != viewer.oid, oid, "has an event that its client had as a notice");
          require(
              view.get(oid).appearance().getPropertiesMap().equals(event.getFieldsMap()),
              oid,
              "has an event out of order with its properties");
          newEvents.computeIfAbsent(oid, unused -> new ArrayList<>()).add(event.getId());
          eventCount++;
        }
      } catch (InvalidProtocolBufferException e) {
        throw new AssertionError(e);
      }
    }

    @Override
    public void onEnter(Seen entity) {
      require(view.put(entity.oid(), entity) == null, entity.oid(), "has entered twice");
    }

    @Override
    public void onLeave(Seen entity) {
      view.remove(entity.oid());
    }

    @Override
    public void onChange(Seen entity) {}

    @Override
    public void onSettled() {}

    @Override
    public void onWake() {}

    @Override
    public void onNearChange() {}
  }

  static final class AllBlocks implements BlockSource {
    @Override
    public void watch(BlockKey block) {}

    @Override
    public void unwatch(BlockKey block) {}

    @Override
    public boolean isComplete(BlockKey block) {
      return true;
    }
  }
}
