package multiverse.simulation.storm;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import multiverse.simulation.harness.Faults;
import multiverse.simulation.harness.ScriptedWorld;
import multiverse.simulation.harness.SimClient;
import multiverse.simulation.harness.SimWorld;
import multiverse.tests.harness.Needs;
import org.junit.jupiter.api.Test;

/** Players talk on every channel, block and are muted, while every kind of process fails. */
class ChatStormTest {
  private static final int PLAYERS = 6;
  private static final int STEPS = 600;

  @Test
  void whatIsHeardHasPassedTheHookTheMutesAndTheBlocks() throws SQLException {
    Multiset<String> deeds = HashMultiset.create();
    for (long seed = 1; seed <= Long.getLong("seeds", Needs.size(3, 200)); seed++) {
      try (SimWorld world =
          new SimWorld(seed, () -> Storm.WORLD, ScriptedWorld.PATIENT, 1_800_000_000_000L)) {
        deeds.addAll(run(world, /* replacesSocialRole= */ seed % 2 == 1));
      } catch (AssertionError e) {
        throw new AssertionError("Seed " + seed + " failed: " + e.getMessage(), e);
      }
    }
    assertThat(deeds).contains("heard say", "heard room", "heard whisper", "muted", "block");
  }

  private static Multiset<String> run(SimWorld world, boolean replacesSocialRole) {
    world.addSocial();
    world.start(2, 2);
    List<SimClient> clients = Stream.generate(world::client).limit(PLAYERS).toList();
    ChatCheck chat = new ChatCheck(world, clients);
    world.bus.tap = (topic, message) -> chat.hear(message);
    Faults faults = new Faults(world);
    faults.degrade();
    for (int step = 1; step <= STEPS; step++) {
      act(world, clients.get(world.random.nextInt(PLAYERS)), chat);
      if (replacesSocialRole && step % 250 == 0) {
        chat.allowForSeveralSocialRoles();
        world.socials.get(step / 250 - 1).process().kill();
        world.addSocial();
      } else if (world.random.nextInt(100) == 0) {
        faults.breakSomething();
      }
      world.run(50);
    }
    faults.mendAll();
    world.run(25_000);
    return chat.checkEnd();
  }

  private static void act(SimWorld world, SimClient client, ChatCheck chat) {
    int choice = world.random.nextInt(100);
    if (!client.isPlaying()) {
      if (!client.wantsToPlay()) {
        client.login();
      }
    } else if (choice < 60) {
      chat.socialize(client);
    } else if (choice < 90) {
      chat.say(client);
    } else if (choice < 98) {
      client.teleport(world.random.nextDouble(-30, 30), 0);
    } else if (choice < 99) {
      client.dropLink();
    } else {
      client.logout();
    }
  }
}
