package multiverse.app.cli;

import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import multiverse.scripting.jython.WorldScript;
import multiverse.settings.Folders;

/** Makes the folder of a new world, with a small script that runs and some tests of it. */
final class NewWorld {
  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{N}_. -]*");

  private NewWorld() {}

  /** As for {@code -w}, a name with a slash is a path, and any other is a folder in config. */
  static void create(String name) throws IOException {
    boolean isPath = name.contains("/");
    if (!isPath && !NAME.matcher(name).matches()) {
      throw new LaunchException(
          "a world's name is letters, digits and _ . -, or the path of a folder");
    }
    Path folder =
        isPath
            ? Path.of(name).toAbsolutePath().normalize()
            : Folders.home().resolve("config").resolve(name);
    if (Files.exists(folder)
        && !(Files.isDirectory(folder) && MoreFiles.listFiles(folder).isEmpty())) {
      throw new LaunchException(folder + " exists already");
    }
    Path script = Files.createDirectories(folder).resolve(WorldScript.FILE);
    Files.copy(Folders.commonFile("new_world.py"), script);
    Files.copy(Folders.commonFile("new_world_test.py"), folder.resolve("test_world.py"));
    System.out.printf(
        "Made %s%nRun it with: multiverse.sh -w %s start%nAfter an edit: multiverse.sh reload%nRun"
            + " its tests with: multiverse.sh check %2$s%n",
        script, name.contains(" ") ? '"' + name + '"' : name);
  }
}
