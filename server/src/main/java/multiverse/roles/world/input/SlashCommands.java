package multiverse.roles.world.input;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.primitives.Doubles;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import multiverse.cluster.messages.Member;
import multiverse.cluster.messages.Notice;
import multiverse.game.hooks.Declined;
import multiverse.game.instances.WorldTemplate;
import multiverse.game.instances.WorldTemplates;
import multiverse.geometry.Point;
import multiverse.protocol.Command;
import multiverse.protocol.CommandReply;
import multiverse.protocol.WorldMap;
import multiverse.roles.world.entities.Entity;
import multiverse.roles.world.entities.EntityRegistry;
import multiverse.roles.world.hooks.HookDispatcher;
import multiverse.terrain.Ground;

/** The built-in commands. The script's own come first. */
public final class SlashCommands {
  public static final int MAX_NAMES = 100;

  private static final Splitter WORDS = Splitter.on(CharMatcher.whitespace()).omitEmptyStrings();

  private final WorldTemplates templates;
  private final HookDispatcher hookDispatcher;
  private final EntityRegistry registry;
  private final Supplier<List<Member>> otherManagers;

  public SlashCommands(
      WorldTemplates templates,
      HookDispatcher hookDispatcher,
      EntityRegistry registry,
      Supplier<List<Member>> otherManagers) {
    this.templates = templates;
    this.hookDispatcher = hookDispatcher;
    this.registry = registry;
    this.otherManagers = otherManagers;
  }

  void run(Entity player, Command command) {
    List<String> nameAndRest = WORDS.trimResults().limit(2).splitToList(command.getText());
    String name = nameAndRest.isEmpty() ? "" : nameAndRest.get(0).toLowerCase(Locale.ROOT);
    String rest = nameAndRest.size() < 2 ? "" : nameAndRest.get(1);
    if (hookDispatcher.onCommand(player, command.getId(), name, rest)) {
      return;
    }
    CommandReply.Builder reply = CommandReply.newBuilder().setId(command.getId());
    try {
      reply.setText(answer(player, name, WORDS.splitToList(rest))).setOk(true);
    } catch (Declined declined) {
      reply.setText(declined.toString());
    }
    registry.answer(player, Notice.newBuilder().setReply(reply));
  }

  private String answer(Entity player, String name, List<String> arguments) {
    return switch (name) {
      case "/who" -> who(player);
      case "/goto" -> teleport(player, templateOf(player).marker(String.join(" ", arguments)));
      case "/setloc" -> teleport(player, millimetres(arguments));
      case "/getregion" -> region(templateOf(player), arguments);
      case "/help" -> "The world's commands: " + commandsFor(player);
      default -> throw new Declined("Unknown command " + name + ". Try " + commandsFor(player));
    };
  }

  private String commandsFor(Entity player) {
    return hookDispatcher
            .commandNames()
            .limit(MAX_NAMES)
            .map(own -> own + ", ")
            .collect(Collectors.joining())
        + (player.trusted ? "/who, /goto MARKER, /setloc X Y Z" : "/who")
        + " or /getregion -pxz NAME";
  }

  private WorldTemplate templateOf(Entity player) {
    return templates.require(player.instance());
  }

  private String who(Entity asker) {
    List<Entity> here =
        registry.all().stream()
            .filter(entity -> entity.isPlayer() && !entity.control.frozen)
            // Even from its audience, since the other world managers tell only of those that all
            // may see.
            .filter(entity -> entity == asker || !entity.audience().getRestricted())
            .toList();
    List<Member> others = otherManagers.get();
    int count = here.size() + others.stream().mapToInt(Member::getVisiblePlayers).sum();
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

  private String teleport(Entity player, Point to) {
    if (!player.trusted) {
      throw new Declined("Only trusted logins may teleport");
    }
    Ground ground = templates.grounds().of(player.instance());
    registry.teleport(player, player.instance(), ground.landed(to));
    Point at = ground.toTrue(ground.landed(to));
    return String.format(Locale.ROOT, "Moved to (%.1f, %.1f, %.1f) m", at.x(), at.y(), at.z());
  }

  private static Point millimetres(List<String> arguments) {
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

  private static String region(WorldTemplate template, List<String> arguments) {
    boolean withoutY = !arguments.isEmpty() && arguments.get(0).equalsIgnoreCase("-pxz");
    String name = String.join(" ", arguments.subList(withoutY ? 1 : 0, arguments.size()));
    WorldMap.Outline region = template.outline(name);
    return IntStream.range(0, region.getCornersCount() / 2)
        .mapToObj(
            i ->
                Math.round(region.getCorners(2 * i) * 1000)
                    + (withoutY ? "," : ",0,")
                    + Math.round(region.getCorners(2 * i + 1) * 1000))
        .collect(Collectors.joining(",", "POINTS: ", ""));
  }
}
