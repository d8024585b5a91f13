package multiverse.world;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.primitives.Doubles;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import multiverse.definition.WorldDefinition;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.messages.Member;
import multiverse.messages.Notice;
import multiverse.protocol.Command;
import multiverse.protocol.CommandReply;
import multiverse.protocol.WorldMap;
import multiverse.time.Clock;

/** The built-in commands. */
final class SlashCommands {
  static final int MAX_NAMES = 100;

  private static final Splitter WORDS = Splitter.on(CharMatcher.whitespace()).omitEmptyStrings();

  /** The command cannot be carried out, for a reason that the player is told. */
  private static final class Declined extends Exception {
    private static final long serialVersionUID = 1;

    Declined(String reason) {
      super(reason, null, false, false);
    }
  }

  private final Clock clock;
  private final WorldDefinition world;
  private final Population population;
  private final Supplier<List<Member>> otherManagers;

  SlashCommands(
      Clock clock,
      WorldDefinition world,
      Population population,
      Supplier<List<Member>> otherManagers) {
    this.clock = clock;
    this.world = world;
    this.population = population;
    this.otherManagers = otherManagers;
  }

  void run(Entity player, Command command) {
    CommandReply.Builder reply = CommandReply.newBuilder().setId(command.getId());
    try {
      reply.setText(answer(player, WORDS.splitToList(command.getText()))).setOk(true);
    } catch (Declined declined) {
      reply.setText(String.valueOf(declined.getMessage()));
    }
    population.tell(player, Notice.newBuilder().setReply(reply));
  }

  private String answer(Entity player, List<String> words) throws Declined {
    String name = words.isEmpty() ? "" : words.get(0).toLowerCase(Locale.ROOT);
    List<String> arguments = words.subList(Math.min(1, words.size()), words.size());
    return switch (name) {
      case "/who" -> who();
      case "/goto" -> teleport(player, marker(String.join(" ", arguments)));
      case "/setloc" -> teleport(player, millimetres(arguments));
      case "/getregion" -> region(arguments);
      default ->
          throw new Declined(
              "Unknown command "
                  + name
                  + ". Try /who, /goto MARKER, /setloc X Y Z or /getregion -pxz NAME");
    };
  }

  private String who() {
    List<Entity> here =
        population.all().stream().filter(entity -> entity.isPlayer() && !entity.frozen).toList();
    List<Member> others = otherManagers.get();
    int count = here.size() + others.stream().mapToInt(Member::getPlayers).sum();
    List<String> names =
        Stream.concat(
                here.stream().map(entity -> entity.appearance.getName()),
                others.stream().flatMap(other -> other.getPlayerNamesList().stream()))
            .distinct()
            .limit(MAX_NAMES)
            .sorted()
            .toList();
    return count
        + " online: "
        + String.join(", ", names)
        + (count > names.size() ? " and " + (count - names.size()) + " more" : "");
  }

  private String teleport(Entity player, Point to) throws Declined {
    if (!player.trusted) {
      throw new Declined("Only trusted logins may teleport");
    }
    long nowMs = clock.nowMs();
    population.correct(
        player, Motion.standing(to, player.trajectory.legAt(nowMs).yawRadians(), nowMs), "");
    return String.format(Locale.ROOT, "Moved to (%.1f, %.1f, %.1f) m", to.x(), to.y(), to.z());
  }

  private Point marker(String name) throws Declined {
    return world
        .marker(name)
        .orElseThrow(
            () ->
                unknown(
                    "marker",
                    name,
                    world.map().getMarkersList().stream().map(WorldMap.Marker::getName)));
  }

  private static Point millimetres(List<String> arguments) throws Declined {
    double[] metres =
        arguments.stream()
            .map(Doubles::tryParse)
            .mapToDouble(mm -> mm == null ? Double.NaN : mm / 1000)
            .toArray();
    Point point = metres.length == 3 ? new Point(metres[0], metres[1], metres[2]) : null;
    if (point == null || !point.isInWorld()) {
      throw new Declined(
          String.format(
              Locale.ROOT,
              "Use /setloc X Y Z, in millimetres, each within %.0f of zero",
              Point.WORLD_EDGE_M * 1000));
    }
    return point;
  }

  private String region(List<String> arguments) throws Declined {
    boolean withoutY = !arguments.isEmpty() && arguments.get(0).equalsIgnoreCase("-pxz");
    String name = String.join(" ", arguments.subList(withoutY ? 1 : 0, arguments.size()));
    WorldMap.Outline region =
        world
            .region(name)
            .orElseThrow(
                () ->
                    unknown(
                        "region",
                        name,
                        world.map().getRegionsList().stream().map(WorldMap.Outline::getName)));
    return IntStream.range(0, region.getCornersCount() / 2)
        .mapToObj(
            i ->
                Math.round(region.getCorners(2 * i) * 1000)
                    + (withoutY ? "," : ",0,")
                    + Math.round(region.getCorners(2 * i + 1) * 1000))
        .collect(Collectors.joining(",", "POINTS: ", ""));
  }

  private static Declined unknown(String kind, String name, Stream<String> known) {
    return new Declined(
        "There is no "
            + kind
            + " \""
            + name
            + "\". There are: "
            + known.limit(MAX_NAMES).collect(Collectors.joining(", ")));
  }
}
