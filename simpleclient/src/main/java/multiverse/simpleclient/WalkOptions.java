package multiverse.simpleclient;

import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import multiverse.geometry.Point;
import multiverse.simpleclient.bot.map.MapIndex;
import multiverse.simpleclient.walk.Gait;
import multiverse.terrain.Area;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;

/** PlayerClient's option string, read into metres. Later options win. */
final class WalkOptions {
  private static final Set<String> MEANINGLESS =
      Set.of(
          "--dir_update_interval",
          "--orient_update_interval",
          "--move_interval",
          "--max_move_time",
          "--player_update_interval",
          "--forward_fraction",
          "--back_fraction",
          "--rotate_fraction",
          "--side_fraction",
          "--rotate_speed");

  /** A word, which may hold spaces inside parentheses or quotes, or after a comma. */
  private static final Pattern WORD = Pattern.compile("\\([^)]*\\)|\"[^\"]*\"|(?:,\\s*+|\\S)++");

  final Gait gait;
  boolean randomStart;
  boolean zeroY;
  long pauseMs;
  String instance = "";

  private @Nullable Function<MapIndex, Point> home;
  private java.util.function.@Nullable BiFunction<MapIndex, Point, Area> area;
  private double reachM = 200;

  /** Throws IllegalArgumentException. */
  WalkOptions(String text, Consumer<String> notices) {
    double speedMPerS = 7;
    long maxRunMs = 5_000;
    long maxIdleMs = 18_000;
    Deque<String> words =
        WORD.matcher(text)
            .results()
            .map(word -> StringUtils.unwrap(word.group(), '"'))
            .collect(Collectors.toCollection(ArrayDeque::new));
    while (!words.isEmpty()) {
      String option = words.removeFirst();
      switch (option) {
        case "--random_start" -> randomStart = true;
        case "--zero_y" -> zeroY = true;
        case "--player_speed" -> speedMPerS = amount(option, words) / 1000;
        case "--max_active_time" -> maxRunMs = (long) amount(option, words);
        case "--max_idle_time" -> maxIdleMs = (long) amount(option, words);
        case "--post_login_sleep" -> pauseMs = (long) amount(option, words);
        case "--move_maximum" -> reachM = amount(option, words);
        case "--instance" -> instance = value(option, words);
        case "--position" -> {
          List<Double> xyz = metres(option, words);
          Validate.isTrue(xyz.size() == 3, "--position takes (x,y,z), in millimetres");
          Point position = new Point(xyz.get(0), xyz.get(1), xyz.get(2)).requireInWorld();
          home = mapIndex -> position;
        }
        case "--marker" -> {
          String name = value(option, words);
          home = mapIndex -> mapIndex.marker(name);
        }
        case "--square_side" -> {
          double sideM = amount(option, words) / 1000;
          area = (mapIndex, centre) -> Area.square(centre, sideM);
        }
        case "--polygon" -> {
          Area polygon = Area.polygon(metres(option, words));
          area = (mapIndex, centre) -> polygon;
        }
        case "--polygon_region" -> {
          String name = value(option, words);
          area = (mapIndex, centre) -> mapIndex.region(name);
        }
        default -> {
          Validate.isTrue(MEANINGLESS.contains(option), "PlayerClient has no option %s", option);
          amount(option, words);
          notices.accept("PlayerClient's " + option + " has no effect");
        }
      }
    }
    gait = new Gait(speedMPerS, maxRunMs, maxIdleMs);
  }

  /** Empty for a bot that starts where it stands. */
  Optional<Point> home(MapIndex mapIndex) {
    return Optional.ofNullable(home).map(place -> place.apply(mapIndex));
  }

  Area area(MapIndex mapIndex, Point centre) {
    return area == null ? Area.circle(centre, reachM) : area.apply(mapIndex, centre);
  }

  private static String value(String option, Deque<String> words) {
    Validate.isTrue(
        !words.isEmpty() && !words.getFirst().startsWith("--"), "%s needs a value", option);
    return words.removeFirst();
  }

  private static double amount(String option, Deque<String> words) {
    double amount = number(option, value(option, words));
    Validate.isTrue(
        amount >= 0 && amount <= Integer.MAX_VALUE,
        "%s must be from 0 to %d",
        option,
        Integer.MAX_VALUE);
    return amount;
  }

  private static List<Double> metres(String option, Deque<String> words) {
    return Stream.of(StringUtils.split(value(option, words), "(), "))
        .map(mm -> number(option, mm) / 1000)
        .toList();
  }

  private static double number(String option, String text) {
    try {
      return new BigDecimal(text).doubleValue();
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(option + " takes numbers, not \"" + text + "\"", e);
    }
  }
}
