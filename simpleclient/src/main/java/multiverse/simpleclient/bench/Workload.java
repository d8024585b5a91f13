package multiverse.simpleclient.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import multiverse.settings.Folders;
import org.apache.commons.text.StringEscapeUtils;

/** The standard loads. */
enum Workload {
  CROWD,
  FIELD,
  FIGHT,
  CHAT,
  LOGINS,
  SCRIPTED,
  SOAK,
  MOBS,
  ONLINE,
  REHEARSAL,
  INSTANCES;

  private static final double CROWD_SIDE_M = 400;
  private static final double FIELD_SPACING_M = 25;
  private static final int MOBS_PER_BOT = 10;
  private static final int SOAK_MEAN_STAY_S = 120;

  private static final String STORE_SCRIPT =
      """
      world.marker("spawn", (0, 0))
      world.item("bread", price=2)
      world.starting_inventory(coins=1000000)
      """;

  /** The world in config that it runs in, unless it has a script of its own. */
  String shippedWorld() {
    return this == REHEARSAL ? "sampleworld" : "emptyworld";
  }

  /** The text of its world's script, or empty for {@link #shippedWorld}. */
  String script() throws IOException {
    return switch (this) {
      case ONLINE -> STORE_SCRIPT;

      case FIGHT -> Files.readString(benchmarkFile("fight_world.py"));
      case INSTANCES -> Files.readString(benchmarkFile("instances_world.py"));
      default -> "";
    };
  }

  /**
   * That script, or an empty world's, with the sample world's hills so high that 3% is too steep.
   */
  String onHills(String script) {
    Path heights = Folders.home().resolve("config/sampleworld/hills.png");
    return "world.terrain(u\"%s\", size=2048, height=200)\n%s"
        .formatted(
            StringEscapeUtils.escapeJava(heights.toString()),
            script.isEmpty() ? "world.marker('spawn', (0, 0))\n" : script);
  }

  /** True if goods change hands, so that the ledger must balance afterwards. */
  boolean trades() {
    return this == ONLINE || this == REHEARSAL;
  }

  /** True for the long runs, in which memory must stay flat. */
  boolean watchesForLeaks() {
    return this == SOAK || this == REHEARSAL;
  }

  int rangeM() {
    return this == CROWD ? 1_000 : 100;
  }

  double sideM(int size) {
    return this == CROWD ? CROWD_SIDE_M : FIELD_SPACING_M * Math.sqrt(size);
  }

  int bots(int size) {
    return switch (this) {
      case MOBS -> Math.max(2, size / MOBS_PER_BOT);
      case INSTANCES -> 1;
      default -> size;
    };
  }

  /** For {@code multisimple.sh}. The centre is in metres. */
  List<String> botArguments(int size, double x, double z) {
    double sideM = sideM(size);
    String side = "--set=side=" + sideM;
    return switch (this) {
      case CROWD, FIELD, MOBS ->
          List.of(
              "-X",
              String.format(
                  Locale.ROOT,
                  "--position (%.0f,0,%.0f) --square_side %.0f",
                  x * 1000,
                  z * 1000,
                  sideM * 1000));
      case FIGHT ->
          Stream.concat(
                  FIELD.botArguments(size, x, z).stream(),
                  Stream.of(
                      "-s",
                      Folders.commonFile("playerclient.py").toString(),
                      "-s",
                      benchmarkFile("fight_bot.py").toString()))
              .toList();
      case LOGINS, INSTANCES -> List.of("-s", Folders.commonFile("simpleclient.py").toString());
      case CHAT -> scenario("chat_storm", x, z, "--bytes-only", "--set=lines=" + Integer.MAX_VALUE);
      case SCRIPTED -> scenario("random_walk", x, z, side, "--set=seconds=" + Integer.MAX_VALUE);
      case ONLINE -> scenario("online", x, z, side, "--bytes-only", "--set=requests=1000000");
      case REHEARSAL ->
          scenario("launch_rehearsal", x, z, side, "--bytes-only", "--repeat=forever");
      case SOAK ->
          scenario(
              "login_storm",
              x,
              z,
              side,
              "--bytes-only",
              "--repeat=forever",
              "--set=stay=" + SOAK_MEAN_STAY_S);
    };
  }

  static Path benchmarkFile(String name) {
    return Folders.home().resolve("scripts/benchmarks/" + name);
  }

  private static List<String> scenario(String name, double x, double z, String... flags) {
    Path file = Folders.home().resolve("scripts/scenarios/" + name + ".py");
    return Stream.concat(
            Stream.of("--scenario=" + file, "--set=x=" + x, "--set=z=" + z), Stream.of(flags))
        .toList();
  }
}
