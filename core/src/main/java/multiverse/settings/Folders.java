package multiverse.settings;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;

/** Where things are: by the system properties that the launchers pass, or else the environment. */
public final class Folders {
  private Folders() {}

  /** The installation; by default the one that this code lies in, or else the working directory. */
  public static Path home() {
    return find("multiverse.home", "MV_HOME", enclosingHome());
  }

  /** Settings and scripts that all worlds share. */
  public static Path common() {
    return find("multiverse.common", "MV_COMMON", shippedCommon());
  }

  /** A file of the common folder. A user's own folder need hold only the files that differ. */
  public static Path commonFile(String name) {
    Path own = common().resolve(name);
    return Files.exists(own) ? own : shippedCommon().resolve(name);
  }

  /** Everything written at run time. It may not exist yet. */
  public static Path var() {
    return find("multiverse.var", "MV_VAR", home().resolve("var"));
  }

  /** Where a server leaves the bot key in force, for the launchers on its host. */
  public static Path botKeyFile() {
    return var().resolve("run/bot.key");
  }

  private static Path enclosingHome() {
    URI code =
        URI.create(Folders.class.getProtectionDomain().getCodeSource().getLocation().toString());
    return Stream.iterate(Path.of(code), Objects::nonNull, Path::getParent)
        .filter(folder -> Files.isDirectory(folder.resolve("config/common")))
        .findFirst()
        .orElse(Path.of(""));
  }

  private static Path shippedCommon() {
    return home().resolve("config/common");
  }

  private static Path find(String property, String variable, Path byDefault) {
    String named = System.getProperty(property, System.getenv(variable));
    return (named == null || named.isEmpty() ? byDefault : Path.of(named))
        .toAbsolutePath()
        .normalize();
  }
}
