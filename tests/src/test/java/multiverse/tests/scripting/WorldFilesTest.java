package multiverse.tests.scripting;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import multiverse.game.definition.Behaviour;
import multiverse.game.definition.WorldBuilder;
import multiverse.game.definition.WorldDefinition;
import multiverse.geometry.Point;
import multiverse.protocol.EntityKind;
import multiverse.scripting.mvw.WorldFiles;
import multiverse.settings.SettingException;
import multiverse.wire.Data;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorldFilesTest {
  @TempDir Path folder;
  private final List<String> warnings = new ArrayList<>();

  @BeforeEach
  void copyTheTown() throws IOException {
    PathUtils.copyDirectory(Path.of("src/test/resources/worlds/town"), folder);
  }

  @Test
  void readsPlacesObjectsAndSpawnPointsFromNestedCollections() {
    WorldDefinition town = load();
    assertThat(warnings).isEmpty();
    assertThat(town.spawnPoint()).isEqualTo(new Point(-1.5, 0.251, 2));
    assertThat(town.marker("CAFÉ")).contains(new Point(30, 0, 0));
    assertThat(town.region("harbour").orElseThrow().getCornersList())
        .containsExactly(-60.0, 10.0, -20.0, 10.0, -20.0, 40.0);
    assertThat(town.spawners())
        .extracting(
            spawner -> spawner.template().appearance().getTemplate(),
            spawner -> spawner.template().appearance().getPerceptionRadiusM(),
            spawner -> Math.round(Math.toDegrees(spawner.yawRadians())),
            spawner -> spawner.count(),
            spawner -> spawner.extent().radiusM(),
            spawner -> Data.decodeFields(spawner.template().properties()))
        .containsExactly(
            tuple("lighthouse.mesh", 900, 90L, 1, 0.0, Map.of()),
            tuple("crate.mesh", 0, 180L, 1, 0.0, Map.of()),
            tuple("Brax", 0, 0L, 3, 4.0, Map.of("level", 7L)));
    assertThat(town.spawners().get(2).respawnMs()).isEqualTo(5000);
  }

  @Test
  void filesAsWindowsSavesThemGiveTheSameWorld() throws IOException {
    WorldDefinition clean = load();
    Path centre = folder.resolve("parts/centre.mwc");
    String text = Files.readString(centre).replace("\n", "\r\n");
    Files.writeString(centre, "\ufeff" + text);
    assertThat(load()).isEqualTo(clean);
    Files.writeString(centre, text.replace("utf-8", "utf-16"), UTF_16);
    assertThat(load()).isEqualTo(clean);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Filename="shore.mwc" | Filename="gone.mwc" | centre.mwc:24: the collection
          "Brax"               | "Zombie"            | centre.mwc:13: the world has no template Zombie
          "café"               | "Spawn"             | centre.mwc:7: there is a marker named Spawn already
          <PointLight Name="lamp"> | <Boundary Name="b" /><PointLight> | centre.mwc:21: the region b is left out
          """)
  void whatIsMissingIsAWarning(String old, String changed, String warning) throws IOException {
    edit(old, changed);
    assertThat(load().spawnPoint().x()).isEqualTo(-1.5);
    assertThat(warnings).singleElement().asString().contains(warning);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Version="2"   | Version="1"    | centre.mwc:2: only files with Version="2"
          x="-1500.4"   | x="-1500,4"    | centre.mwc:4: x="-1500,4" is not a number
          x="-1500.4"   | x="NaN"        | centre.mwc:4: x="NaN" is not a number
          x="700000"    | x="7e12"       | centre.mwc:16: (7.0E9, 0.0, 0.0) is not a position
          NumSpawns="3" | NumSpawns="-3" | centre.mwc:13: NumSpawns="-3" is not from 0
          Value="7"     | Value="seven"  | centre.mwc:11: Value="seven" is not of the type Int
          </PointLight> | </Light>       | centre.mwc:23:
          """)
  void whatIsMalformedIsAnErrorWithItsLine(String old, String changed, String error)
      throws IOException {
    edit(old, changed);
    assertThatThrownBy(this::load).isInstanceOf(SettingException.class).hasMessageContaining(error);
  }

  @Test
  void externalEntitiesAreNotRead() throws IOException {
    Files.writeString(
        folder.resolve("parts/extra.xml"),
        "<Waypoint Name='smuggled'><Position x='0' y='0' z='0'/></Waypoint>");
    edit(
        "<WorldObjectCollection Version=\"2\">",
        "<!DOCTYPE c [<!ENTITY extra SYSTEM '%s'>]><WorldObjectCollection Version='2'>&extra;"
            .formatted(folder.resolve("parts/extra.xml").toUri()));
    assertThatThrownBy(this::load)
        .hasMessageContaining("centre.mwc:2: ")
        .hasMessageContaining("DOCTYPE");
  }

  private void edit(String old, String changed) throws IOException {
    Path file = folder.resolve("parts/centre.mwc");
    Files.writeString(file, Files.readString(file).replace(old, changed));
  }

  private WorldDefinition load() {
    WorldBuilder world = new WorldBuilder();
    WorldFiles files = new WorldFiles(world, warnings::add);
    files.load(folder.resolve("town.mvw"));
    world.addTemplate("Brax", EntityKind.MOB, "Brax", Behaviour.STAND, Map.of(), true, null);
    files.addSpawners();
    return world.build();
  }
}
