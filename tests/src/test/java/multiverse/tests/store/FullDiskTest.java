package multiverse.tests.store;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import multiverse.tests.harness.BlockingClient;
import multiverse.tests.harness.Needs;
import multiverse.tests.harness.Run;
import multiverse.tests.harness.ScratchWorld;
import org.junit.jupiter.api.Test;

/** A world whose whole var folder is on a small file system of its own. */
class FullDiskTest {
  private static final int DISK_BYTES = 16 << 20;

  @Test
  void aFullDiskShowsInHealthAndStatusUntilThereIsRoom() throws IOException {
    Needs.that(Needs.IS_ROOT, "needs root, to mount a file system");
    try (ScratchWorld world = new ScratchWorld()) {
      String var = Files.createDirectories(world.var()).toString();
      try (Run mount = Run.of("mount", "-t", "tmpfs", "-o", "size=" + DISK_BYTES, "tmpfs", var)) {
        Needs.that(mount.exitCode() == 0, "needs the right to mount a file system");
      }
      try {
        fillAndFree(world.start("-w", "emptyworld"));
      } finally {
        Run.of("umount", "--lazy", var).succeeds();
      }
    }
  }

  private static void fillAndFree(ScratchWorld world) throws IOException {
    assertThat(world.get("world", "/health")).isEqualTo("200 ok");
    Path filler = world.var().resolve("filler");
    Run.eventually(
        () -> {
          assertThatThrownBy(() -> Files.write(filler, new byte[DISK_BYTES], CREATE, APPEND))
              .isInstanceOf(IOException.class);
          assertThatThrownBy(() -> BlockingClient.ticket(world, 1))
              .hasMessageContaining("UNAVAILABLE");
        });
    assertThat(world.get("world", "/health")).startsWith("503").contains("disk is full");
    Run.eventually(
        () -> assertThat(world.multiverse("status").exitsWith(1)).contains("disk is full"));

    Files.delete(filler);
    Run.eventually(() -> assertThat(world.get("world", "/health")).isEqualTo("200 ok"));
    BlockingClient.enter(world, 1).close();
    Run.eventually(() -> world.multiverse("status").succeeds());
  }
}
