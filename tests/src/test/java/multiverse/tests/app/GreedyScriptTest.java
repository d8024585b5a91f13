package multiverse.tests.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import multiverse.protocol.Command;
import multiverse.tests.harness.BlockingClient;
import multiverse.tests.harness.Run;
import multiverse.tests.harness.ScratchWorld;
import org.junit.jupiter.api.Test;

/** Scripts that ask for too much, in a server with the launcher's own JVM flags. */
class GreedyScriptTest {
  private static final String SCRIPT =
      """
      import time
      world.on_command("list")(lambda player, text: len([0] * int(text)))
      world.on_command("text")(lambda player, text: len("x" * int(text)))
      world.on_command("pad")(lambda player, text: len("x".ljust(int(text))))
      world.on_command("bytes")(lambda player, text: len(bytearray(min(int(text), 10 ** 9))))
      world.on_command("range")(lambda player, text: len(range(int(text))))
      world.on_command("nap")(lambda player, text: time.sleep(3.2))
      def greedy(mob):
          yield len([0] * 2000000000)
      world.marker("spawn", (0, 0))
      world.template("hog", behaviour=greedy)
      world.spawner("hogs", "hog", at=(1, 1))
      hoard = []
      @world.on_command("hoard")
      def keep(player, text):
          while True:
              for i in range(4):
                  hoard.append([0] * 100000)
              yield world.search(name="nobody")
      """;

  @Test
  void aHugeRequestFailsItsScriptAndOnlyAFullHeapEndsTheServer() throws Exception {
    try (ScratchWorld world = new ScratchWorld().set("hook_time_limit", 1)) {
      Path folder = Files.createDirectory(world.folder().resolve("greedy"));
      Files.writeString(folder.resolve("world.py"), SCRIPT);
      world.environment("JAVA_FLAGS", "-Xmx200m -XX:TieredStopAtLevel=1");
      Run server = world.multiverse("--foreground", "start", "-w", folder.toString());
      server.awaitOutput("is ready");
      try (BlockingClient player = BlockingClient.enter(world, 9001)) {
        int line = 2;
        for (String command : List.of("/list", "/text", "/pad", "/bytes", "/range")) {
          assertThat(player.command(command + " 2000000000").getOk()).as(command).isFalse();
          assertThat(player.command(command + " 7").getText()).isEqualTo("7");
          awaitLog(world, "world.py:" + line++ + ": (OutOf)?MemoryError");
        }
        assertThat(player.command("/range 20000000").getOk()).isFalse();
        awaitLog(world, "world.py:9: OutOfMemoryError");

        player.command("/nap");
        awaitLog(world, "world.py:7: still running after");
        assertThat(player.command("/list 7").getText()).isEqualTo("7");

        player.send(Command.newBuilder().setText("/hoard").build());
        server.exitsWith(3);
        assertThat(world.log("world")).contains("Out of memory, so the process ends");
      }
    }
  }

  private static void awaitLog(ScratchWorld world, String pattern) {
    Run.eventually(() -> assertThat(world.log("world")).containsPattern(pattern));
  }
}
