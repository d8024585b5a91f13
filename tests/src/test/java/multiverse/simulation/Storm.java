package multiverse.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import multiverse.definition.WorldDefinition;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.messages.Census;
import multiverse.messages.Epoch;
import multiverse.protocol.Chat;
import multiverse.protocol.CommandReply;
import multiverse.proxy.Proxy;
import multiverse.settings.Settings;
import multiverse.world.WorldManager;

/**
 * One seed's run: players walk about a border, talk and send commands while the bus misbehaves and
 * processes stall, die and join. Then all is mended, and every view must come right.
 */
final class Storm {
  private static final int PLAYERS = 10;
  private static final int MOBS = 4;
  private static final long STORM_MS = 30_000;

  /** Mobs rest for so long that most stand still at the final check. */
  private static final WorldDefinition WORLD =
      SimWorld.definition(List.of(SimWorld.wanderers("Wolf", MOBS, Point.ORIGIN, 30, 8, 10)));

  private final SimWorld world;
  private final RandomGenerator random;
  private final List<SimClient> clients = new ArrayList<>();
  private final List<SimProcess> paused = new ArrayList<>();
  private int lines;
  private long commandsSent;

  private Storm(SimWorld world) {
    this.world = world;
    random = world.random;
  }

  /** Returns the number of events, which is the same for every run of a seed. */
  static long run(long seed, Comparator<Epoch> epochOrder) throws Exception {
    try (SimWorld world = new SimWorld(seed, WORLD, Settings.DEFAULTS)) {
      world.epochOrder = epochOrder;
      Storm storm = new Storm(world.start(2, 2));
      storm.rage();
      storm.calm();
      storm.check();
      return world.time.eventCount();
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError(
          "Seed "
              + seed
              + " failed; replay it with scripts/simulate.sh 1 "
              + seed
              + ": "
              + e.getMessage(),
          e);
    }
  }

  private void rage() {
    for (int i = 0; i < PLAYERS; i++) {
      clients.add(world.client());
      clients.get(i).login();
    }
    world.bus.lossRate = random.nextDouble(0.15);
    world.bus.maxDelayMs = 1 + random.nextInt(150);
    world.store.maxDelayMs = 1 + random.nextInt(100);
    for (long elapsedMs = 0; elapsedMs < STORM_MS; elapsedMs += 50) {
      act(clients.get(random.nextInt(clients.size())));
      if (random.nextInt(70) == 0) {
        breakSomething();
      }
      world.run(50);
      world.truth();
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
          random.nextDouble(-10, 10) - Math.signum(at.x()) * 3,
          random.nextDouble(-10, 10) - Math.signum(at.z()) * 3);
    } else if (choice < 72) {
      commandsSent++;
      client.teleport(random.nextDouble(-150, 150), random.nextDouble(-150, 150));
    } else if (choice < 90) {
      client.say(String.valueOf(++lines));
    } else if (choice < 93) {
      client.dropLink();
    } else if (choice < 95) {
      client.vanish();
    } else if (choice < 98) {
      client.logout();
    } else {
      SimClient rival = client.twin();
      clients.add(rival);
      rival.login();
    }
  }

  private void breakSomething() {
    List<SimWorld.Node<?>> live = new ArrayList<>();
    Stream.of(world.managers, world.proxies, world.mobRoles).forEach(live::addAll);
    live.removeIf(node -> node.process().isDead());
    SimWorld.Node<?> victim = live.get(random.nextInt(live.size()));
    long lastsMs = random.nextInt(12_000);
    switch (random.nextInt(7)) {
      case 0, 1 -> {
        victim.process().pause();
        paused.add(victim.process());
        world.time.after(lastsMs, victim.process()::resume);
      }
      case 2 -> {
        victim.process().kill();
        replace(victim);
      }
      case 3 -> {
        world.retire(victim);
        replace(victim);
      }
      case 4 -> replace(victim);
      case 5 -> {
        world.bus.down = true;
        world.time.after(lastsMs, () -> world.bus.down = false);
      }
      default -> {
        world.store.down = true;
        world.time.after(lastsMs, () -> world.store.down = false);
      }
    }
  }

  private void replace(SimWorld.Node<?> node) {
    if (node.role() instanceof WorldManager) {
      world.addManager();
    } else if (node.role() instanceof Proxy) {
      world.addProxy();
    } else {
      world.addMobRole();
    }
  }

  private void calm() {
    world.bus.lossRate = 0;
    world.bus.maxDelayMs = 1;
    world.bus.down = false;
    world.store.down = false;
    world.store.maxDelayMs = 2;
    paused.forEach(SimProcess::resume);
    // Long enough for leases, the grace of lost links and the longest holds to run out.
    for (int second = 0; second < 50; second++) {
      clients.stream()
          .filter(client -> client.isPlaying() && client.motion().isMoving())
          .forEach(client -> client.walk(0, 0));
      world.run(1000);
      world.truth();
    }
    // A mob in motion may have set off, or crossed the edge of a range, since the last flush.
    world.runUntil(
        () -> {
          boolean stillBefore = nothingMoves();
          world.run(100);
          return stillBefore && nothingMoves();
        });
  }

  private boolean nothingMoves() {
    return world.truth().values().stream()
        .noneMatch(entry -> Motion.fromWire(entry.getMotion()).isMoving());
  }

  private void check() {
    Map<Long, Census.Entry> truth = world.truth();
    List<SimClient> playing = clients.stream().filter(SimClient::isPlaying).toList();
    assertThat(clients)
        .filteredOn(SimClient::wantsToPlay)
        .as("clients that want to play")
        .allMatch(SimClient::isPlaying);
    assertThat(playing).extracting(SimClient::oid).as("sessions").doesNotHaveDuplicates();
    assertThat(truth).as("players and mobs").hasSize(playing.size() + MOBS);
    for (SimClient client : playing) {
      assertThat(Motion.fromWire(truth.get(client.oid()).getMotion()).position())
          .as("%s's own position", client.name)
          .isEqualTo(client.position());
      client.view.assertMatches(truth, client.position(), 100, world.time.nowMs());
    }
    for (SimClient client : clients) {
      assertThat(client.all(CommandReply.class))
          .extracting(CommandReply::getId)
          .as("replies")
          .doesNotHaveDuplicates();
      assertThat(client.all(CommandReply.class))
          .filteredOn(CommandReply::getOk)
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
        .isBetween(confirmed, commandsSent);
  }
}
