package multiverse.simulation.storm;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.random.RandomGenerator;
import multiverse.cluster.messages.Census;
import multiverse.cluster.territory.TerritoryTable;
import multiverse.game.instances.WorldSource;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.platform.role.RoleSettings;
import multiverse.protocol.Chat;
import multiverse.protocol.CommandReply;
import multiverse.protocol.Transfer;
import multiverse.settings.Settings;
import multiverse.simulation.harness.Faults;
import multiverse.simulation.harness.ScriptedWorld;
import multiverse.simulation.harness.SimClient;
import multiverse.simulation.harness.SimWorld;
import multiverse.tests.harness.ScratchWorld;

/**
 * One seed's run: a crowd of players gathers here and there, so that the borders move. They talk
 * and play a scripted game while the bus and the database misbehave, and processes stall, die, join
 * and are cut off. Then all is mended, and every view and every count must come right.
 */
final class Storm {
  /** The hash covers every message on the bus and to a client, and the time of each on the bus. */
  record Outcome(HashCode traceHash, Multiset<String> deeds) {}

  private static final int PLAYERS = 10;
  private static final int DECLARED_ENTITIES = 8;
  private static final long STORM_MS = 30_000;
  private static final long MAX_WAIT_FOR_REST_MS = 600_000;

  private static final long GATHERING_MS = 6000;

  /** Borders may move as fast as the crowd does. */
  private static final Settings SETTINGS =
      ScriptedWorld.PATIENT.with(RoleSettings.BALANCE_INTERVAL_MS.key(), "2", "the storm");

  /** Loaded once, which is safe as the script keeps nothing in globals. */
  static final WorldSource WORLD =
      ScriptedWorld.load(ScratchWorld.HOME.resolve("tests/src/test/resources/worlds/storm"));

  private final SimWorld world;
  private final RandomGenerator random;
  private final List<SimClient> clients = new ArrayList<>();
  private final Faults faults;
  private final GameCheck game;
  private final SpellCheck spells;
  private final GroundCheck ground;
  private final ChatCheck chat;
  private final ExpulsionCheck expulsions;
  private final Hasher trace = Hashing.murmur3_128().newHasher();
  private Point gathering = Point.ORIGIN;

  private Storm(SimWorld world) {
    this.world = world;
    random = world.random;
    faults = new Faults(world);
    game = new GameCheck(world, clients);
    spells = new SpellCheck(world, clients);
    chat = new ChatCheck(world, clients);
    ground = new GroundCheck(world);
    expulsions = new ExpulsionCheck(world);
    world.bus.tap =
        (topic, message) -> {
          trace
              .putLong(world.time.nowMs())
              .putUnencodedChars(topic.subject())
              .putBytes(message.toByteArray());
          game.hear(message);
          spells.hear(message);
          chat.hear(message);
        };
  }

  static Outcome run(long seed) throws Exception {
    try (SimWorld world = new SimWorld(seed, () -> WORLD, SETTINGS, 1_800_000_000_000L)) {
      Storm storm = new Storm(world);
      world.start(2, 2);
      storm.rage();
      long rebalances = TerritoryTable.read(world.store.db()).getAssignment().getRebalances();
      storm.calm();
      storm.check();
      storm.clients.forEach(
          client ->
              client.received.forEach(message -> storm.trace.putBytes(message.toByteArray())));
      Multiset<String> deeds = HashMultiset.create(storm.game.deeds());
      deeds.addAll(storm.chat.checkEnd());
      deeds.add("rebalance", (int) rebalances);
      storm.clients.forEach(client -> deeds.add("transfer", client.all(Transfer.class).size()));
      return new Outcome(storm.trace.hash(), deeds);
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError(
          "Seed %d failed; replay it with scripts/simulate.sh 1 %d: %s"
              .formatted(seed, seed, e.getMessage()),
          e);
    }
  }

  private void rage() {
    for (int i = 0; i < PLAYERS; i++) {
      clients.add(spells.watch(world.client()));
      clients.get(i).acceptsTransfer = true;
      clients.get(i).login();
    }
    faults.degrade();
    for (long elapsedMs = 0; elapsedMs < STORM_MS; elapsedMs += 50) {
      if (elapsedMs % GATHERING_MS == 0) {
        // Near enough for the borders to pass over the objects and the mobs.
        gathering = new Point(random.nextDouble(-200, 200), 0, random.nextDouble(-200, 200));
      }
      act(clients.get(random.nextInt(clients.size())));
      SimClient player = clients.get(random.nextInt(clients.size()));
      if (player.isPlaying() && random.nextBoolean()) {
        game.play(player);
      } else if (player.isPlaying() && random.nextInt(4) == 0) {
        spells.play(player);
      }
      if (player.isPlaying() && random.nextInt(12) == 0) {
        ground.play(player);
      }
      if (random.nextInt(70) == 0) {
        faults.breakSomething();
      }
      world.run(50);
      world.truth();
      expulsions.checkHooks();
      if (elapsedMs % 1000 == 0) {
        game.checkStore();
      }
    }
  }

  private void act(SimClient client) {
    int choice = random.nextInt(100);
    if (!client.isPlaying()) {
      if (!client.wantsToPlay() && choice < 20) {
        client.login();
      }
    } else if (choice < 60) {
      Point at = client.position();
      // Those who stray turn back, so that most stay near the borders.
      client.walk(
          random.nextDouble(-10, 10) - Math.signum(at.x() - gathering.x()) * 3,
          random.nextDouble(-10, 10) - Math.signum(at.z() - gathering.z()) * 3);
    } else if (choice < 72) {

      client.teleport(
          gathering.x() + random.nextDouble(-100, 100),
          gathering.z() + random.nextDouble(-100, 100));
    } else if (choice < 90) {
      chat.say(client);
    } else if (choice < 93) {
      client.dropLink();
    } else if (choice < 95) {
      client.vanish();
    } else if (choice < 98) {
      client.logout();
    } else {
      SimClient rival = spells.watch(client.twin());
      clients.add(rival);
      rival.login();
    }
  }

  private void calm() {
    faults.mendAll();
    // Long enough for leases, the grace of lost links and the longest holds to run out.
    for (int second = 0; second < 50; second++) {
      clients.stream()
          .filter(client -> client.isPlaying() && client.motion().isMoving())
          .forEach(client -> client.walk(0, 0));
      world.run(1000);
      world.truth();
    }
    // A mob in motion may have set off, or crossed the edge of a range, since the last flush.
    long deadlineMs = world.time.nowMs() + MAX_WAIT_FOR_REST_MS;
    boolean stillBefore;
    Set<Long> ownedBefore;
    do {
      assertThat(world.time.nowMs()).as("the time at which all mobs rest").isLessThan(deadlineMs);
      stillBefore = nothingMoves();
      // One that has stopped beyond a border has no owner while it is handed off.
      ownedBefore = world.truth().keySet();
      world.run(100);
    } while (!(stillBefore && nothingMoves() && world.truth().keySet().equals(ownedBefore)));
  }

  private boolean nothingMoves() {
    return world.truth().values().stream()
        .noneMatch(entry -> Motion.fromWire(entry.getMotion()).isMoving());
  }

  private void check() {
    spells.checkEnd();
    Map<Long, Census.Entry> truth = world.truth();
    List<SimClient> playing = clients.stream().filter(SimClient::isPlaying).toList();
    assertThat(clients)
        .filteredOn(SimClient::wantsToPlay)
        .as("clients that want to play")
        .allMatch(SimClient::isPlaying);
    assertThat(playing).extracting(SimClient::oid).as("sessions").doesNotHaveDuplicates();
    int imps = game.checkEnd(truth);
    assertThat(truth).as("players and mobs").hasSize(playing.size() + DECLARED_ENTITIES + imps);
    for (SimClient client : playing) {
      assertThat(Motion.fromWire(truth.get(client.oid()).getMotion()).position())
          .as("%s's own position", client.name)
          .isEqualTo(client.position());
      client.view.assertMatches(
          Maps.filterValues(truth, client::maySee), client.position(), 100, world.time.nowMs());
    }
    for (SimClient client : clients) {
      assertThat(client.all(CommandReply.class))
          .extracting(CommandReply::getId)
          .as("replies")
          .doesNotHaveDuplicates();
      assertThat(client.all(CommandReply.class))
          .filteredOn(reply -> reply.getText().startsWith("Moved to"))
          .extracting(CommandReply::getId)
          .as("commands run")
          .isSorted();
      assertThat(client.all(Chat.class))
          .extracting(Chat::getText)
          .as("chat")
          .doesNotHaveDuplicates();
    }
    long confirmed =
        clients.stream()
            .flatMap(client -> client.all(CommandReply.class).stream())
            .filter(CommandReply::getOk)
            .count();
    assertThat(
            world.managers.stream().mapToLong(node -> node.role().mbean().getCommandCount()).sum())
        .as("commands applied")
        .isBetween(confirmed, clients.stream().mapToLong(SimClient::commandCount).sum());
    ground.checkEnd(playing);
  }
}
