package multiverse.simulation.scripting;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import multiverse.protocol.Extension;
import multiverse.protocol.SpeedLimit;
import multiverse.simulation.harness.ScriptedWorld;
import multiverse.simulation.harness.SimClient;
import multiverse.tests.harness.ScratchWorld;
import multiverse.wire.Data;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each example of docs/scripting.md, on two world managers. */
class ScriptingGuideTest {
  private static final Pattern EXAMPLE =
      Pattern.compile("^## ([^\n]*)|^```python\n(.*?)^```", Pattern.MULTILINE | Pattern.DOTALL);

  @TempDir Path folder;
  private ScriptedWorld world;
  private SimClient player;
  private SimClient other;

  /** By the headings that they stand under. */
  static Map<String, String> examples() throws IOException {
    Map<String, String> examples = new LinkedHashMap<>();
    String heading = "";
    for (Matcher found =
            EXAMPLE.matcher(Files.readString(ScratchWorld.HOME.resolve("docs/scripting.md")));
        found.find(); ) {
      if (found.group(1) == null) {
        examples.merge(heading, found.group(2), String::concat);
      } else {
        heading = found.group(1);
      }
    }
    return examples;
  }

  static Set<String> headings() throws IOException {
    return examples().keySet();
  }

  @ParameterizedTest
  @MethodSource("headings")
  void theExampleDoesWhatTheGuideSays(String heading) throws Exception {
    String script =
        examples().get("Places") + (heading.equals("Places") ? "" : examples().get(heading));
    try (ScriptedWorld running = new ScriptedWorld(folder, script)) {
      world = running;
      other = world.login();
      player = world.login();
      world.moveTo(other, 20, 0);
      switch (heading) {
        case "Places" -> places();
        case "Hooks" -> hooks();
        case "Commands" -> commands();
        case "Properties" -> properties();
        case "Timers" -> timers();
        case "Messages" -> messages();
        case "Events" -> events();
        case "Other entities" -> otherEntities();
        case "Speed and pushes" -> speedAndPushes();
        case "Hidden entities" -> hiddenEntities();
        case "Instances" -> instances();
        default -> throw new AssertionError("nothing tests the example under " + heading);
      }
      assertThat(world.faults()).isEmpty();
    }
  }

  private void places() {
    assertThat(
            player.view.oids().stream().map(oid -> player.view.entity(oid).appearance().getName()))
        .containsExactlyInAnyOrder("bell", "Frog", "Frog", player.name, other.name);
  }

  private void events() {
    world.run(player, "/cheer");
    for (SimClient client : List.of(player, other)) {
      Extension event = client.last(Extension.class);
      assertThat(event.getSubject()).isEqualTo(player.oid());
      assertThat(event.getFieldsOrThrow("loudness").getInteger()).isEqualTo(3);
    }
  }

  private void hooks() {
    world.run(player, "/goto pond");
    world.moveTo(player, 20, 0);
    world.run(player, "/goto pond");
    world.logout(player);
    assertThat(player.heard())
        .containsExactly("Welcome, " + player.name, "Splash!", "You dry off", "Splash!");
    assertThat(other.heard())
        .containsExactly("Welcome, " + other.name, "Splash!", "Splash!", "Goodbye");
  }

  private void commands() {
    assertThat(world.run(player, " /ROLL   6 ")).matches("You rolled [1-6]");
    assertThat(world.declined(player, "/roll")).isEqualTo("Use /roll SIDES, from 1 to 100");
    assertThat(world.run(player, "/help")).contains("/roll, /swim");
    world.run(player, "/swim");
    assertThat(player.position().x()).isEqualTo(-40);
  }

  private void properties() {
    world.run(player, "/work digging");
    assertThat(player.properties()).isEqualTo(Map.of("gold", 10L));
    world.run(player, "/work digging");
    assertThat(other.propertiesOf(player.oid())).isEqualTo(Map.of("title", "the Rich"));
    world.restart(player, other);
    assertThat(world.login(player.twin()).properties())
        .isEqualTo(Map.of("gold", 20L, "title", "the Rich"));
  }

  private void timers() {
    long bell = world.withTemplate("bell").get(0).getAppearance().getOid();
    world.sim.run(125_000);
    assertThat(player.heard()).containsExactly("Dong", "Dong");
    world.restart(player, other);
    assertThat(world.login().propertiesOf(bell)).isEqualTo(Map.of("rung", 2L));
  }

  private void messages() {
    assertThat(player.request("cast", Map.of("spell", 7)).getError())
        .isEqualTo("You know no such spell");
    assertThat(Data.decodeFields(player.request("cast", Map.of("spell", "light")).getFieldsMap()))
        .isEqualTo(Map.of("seconds", 2L));
    world.sim.run(2200);
    assertThat(player.last(Extension.class).getType()).isEqualTo("faded");
    assertThat(Data.decodeFields(player.last(Extension.class).getFieldsMap()))
        .isEqualTo(Map.of("spell", "light"));
  }

  private void otherEntities() {
    assertThat(world.declined(player, "/hit")).isEqualTo("No frog is near");
    world.run(player, "/goto pond");
    assertThat(world.run(player, "/hit")).isEqualTo("The frog has 1 left");
    assertThat(world.run(player, "/hit")).isEqualTo("The frog has 0 left");
    assertThat(world.withTemplate("frog")).hasSize(1);
    world.sim.run(10_000);
    assertThat(world.run(player, "/hit"))
        .as("a frog that came back whole")
        .isEqualTo("The frog has 1 left");

    world.run(other, "/conjure");
    assertThat(player.heard()).containsExactly("Ribbit");
    assertThat(world.run(other, "/hit")).isEqualTo("The frog has 8 left");
    world.run(other, "/goto pond");
    world.run(other, "/banish");
    assertThat(world.withTemplate("frog")).hasSize(2);
  }

  private void speedAndPushes() {
    world.run(player, "/freeze");
    assertThat(other.position().x()).isCloseTo(24, within(0.01));
    assertThat(other.last(SpeedLimit.class).getMaxSpeedMPerS()).isEqualTo(2);
    world.sim.run(5000);
    assertThat(other.last(SpeedLimit.class).hasMaxSpeedMPerS()).isFalse();
  }

  private void hiddenEntities() {
    world.run(player, "/sneak");
    assertThat(other.last(Extension.class).getType()).isEqualTo("smoke");
    world.logout(player);
    world.login(player);
    assertThat(other.view.enters).containsOnlyOnce(player.oid());
    assertThat(other.sees(player)).isFalse();
    world.run(player, "/sneak");
    assertThat(other.sees(player)).isTrue();
  }

  private void instances() {
    world.run(player, "/cave");
    assertThat(player.view.oids()).hasSize(4);
    assertThat(other.sees(player)).isFalse();
    assertThat(world.withTemplate("frog")).hasSize(5);
    player.walk(0, 5);
    world.sim.run(3000);
    assertThat(player.position().x()).isEqualTo(-40);
    assertThat(other.sees(player)).isTrue();
    assertThat(world.withTemplate("frog")).hasSize(2);
  }
}
