package multiverse.tests.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.security.auth.module.UnixSystem;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** What tests need of the machine. A lack skips the test, or fails it under {@code -Dstrict}. */
public final class Needs {
  /** True under {@code scripts/test.sh --full}. */
  public static final boolean FULL = Boolean.getBoolean("full");

  public static final boolean IS_ROOT = new UnixSystem().getUid() == 0;

  private Needs() {}

  public static int size(int quick, int full) {
    return FULL ? full : quick;
  }

  public static void that(boolean condition, String need) {
    if (Boolean.getBoolean("strict")) {
      assertThat(condition).as(need).isTrue();
    }
    assumeTrue(condition, need);
  }

  public static String program(String name) {
    List<String> folders =
        new ArrayList<>(List.of(System.getenv("PATH").split(File.pathSeparator)));
    folders.addAll(List.of("/usr/sbin", "/sbin"));
    File[] postgresVersions = new File("/usr/lib/postgresql").listFiles();
    if (postgresVersions != null) {
      Arrays.stream(postgresVersions)
          .sorted(Comparator.reverseOrder())
          .forEach(version -> folders.add(version + "/bin"));
    }
    Optional<Path> found =
        folders.stream()
            .map(folder -> Path.of(folder, name))
            .filter(Files::isExecutable)
            .findFirst();
    that(found.isPresent(), "needs " + name);
    return found.orElseThrow().toString();
  }
}
