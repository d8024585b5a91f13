package multiverse.tests.simpleclient;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.util.stream.Stream;
import multiverse.tests.harness.Run;
import multiverse.tests.harness.ScratchWorld;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

/** Gives a class of tests one real world, and ways to run bots in it. */
abstract class BotsInAWorld {
  static final String PROXY = "plugin=Proxy";
  static ScratchWorld world;

  @BeforeAll
  static void start() {
    world = new ScratchWorld().start();
  }

  @AfterAll
  static void stop() throws IOException {
    world.close();
  }

  /** However busy the machine is, the run counts. */
  static Run bots(String... arguments) {
    return world.client(
        "multisimple.sh",
        Stream.concat(Stream.of("--max-lag=600000"), Stream.of(arguments)).toArray(String[]::new));
  }

  static String write(String name, String source) throws IOException {
    return Files.writeString(world.folder().resolve(name), source).toString();
  }

  static JsonObject json(String name) throws IOException {
    return JsonParser.parseString(Files.readString(world.folder().resolve(name))).getAsJsonObject();
  }
}
