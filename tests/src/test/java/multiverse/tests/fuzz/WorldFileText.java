package multiverse.tests.fuzz;

import com.google.common.base.Verify;
import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import multiverse.game.definition.Behaviour;
import multiverse.game.definition.WorldBuilder;
import multiverse.protocol.EntityKind;
import multiverse.scripting.mvw.WorldFiles;
import multiverse.settings.SettingException;
import multiverse.tests.harness.ScratchWorld;

/** A world file. It lies in memory, so whatever other files it names are not the machine's. */
final class WorldFileText implements Decoder {
  private final FileSystem files = Jimfs.newFileSystem(Configuration.unix());

  @Override
  public void decode(byte[] input) throws IOException {
    Path file = Files.write(files.getPath("world.mvw"), input);
    WorldBuilder world = new WorldBuilder();
    world.addTemplate("Brax", EntityKind.MOB, "Brax", Behaviour.STAND, Map.of(), true, null);
    WorldFiles reader = new WorldFiles(world, warning -> {});
    try {
      reader.load(file);
      reader.addSpawners();
      world.build();
    } catch (SettingException refused) {
      Verify.verify(refused.getMessage().matches("(?s)[^:]*[/\\w]:.*"), "no file in: %s", refused);
    }
  }

  @Override
  public List<byte[]> seeds() throws IOException {
    List<byte[]> seeds = new ArrayList<>();
    for (String name : List.of("town.mvw", "parts/centre.mwc", "parts/shore.mwc")) {
      Path file = ScratchWorld.HOME.resolve("tests/src/test/resources/worlds/town").resolve(name);
      seeds.addAll(Decoder.utf8(Files.readString(file).replace("WorldObjectCollection", "World")));
    }
    return seeds;
  }
}
