package multiverse.simulation.scripting;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import multiverse.game.instances.LoadedWorld;
import multiverse.simulation.harness.ScriptedWorld;
import multiverse.tests.harness.Needs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A world.py as an editor exports it, with a line for each thing. */
class LongWorldTest {
  private static final int OBJECTS = Integer.getInteger("objects", Needs.FULL ? 200_000 : 2000);
  private static final int ITEMS = 1000;

  @TempDir Path folder;

  private static String lines(int count, String line) {
    return IntStream.range(0, count)
        .mapToObj(i -> line.formatted(i, i % 500, i / 500))
        .collect(Collectors.joining("\n", "", "\n"));
  }

  private LoadedWorld load(String script) {
    return ScriptedWorld.load(ScriptedWorld.write(folder, ScriptedWorld.SPAWN + script)).current();
  }

  @Test
  void itLoadsWhole() {
    LoadedWorld world =
        load(
            lines(OBJECTS, "world.object('rock %d', at=(%d, %d))")
                + lines(ITEMS, "world.item('item%d', price=1%d)"));
    assertThat(world.main().definition().spawners()).hasSize(OBJECTS);
    assertThat(world.catalogue().items()).hasSize(ITEMS);
  }

  @Test
  void aBadDeclarationIsNamedByItsLine() {
    String script = lines(900, "world.object('rock %d', at=(%d, %d))");
    assertThatThrownBy(() -> load(script.replace("'rock 700', at=", "'rock 700', on=")))
        .hasMessageContaining("world.py:702: ");
  }
}
