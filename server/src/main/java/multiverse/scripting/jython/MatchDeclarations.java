package multiverse.scripting.jython;

import com.google.common.collect.Maps;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import multiverse.game.definition.WorldDefinition;
import multiverse.game.economy.Amounts;
import multiverse.game.economy.Catalogue;
import multiverse.game.instances.Instances;
import multiverse.game.instances.WorldTemplate;
import multiverse.game.matches.Mode;
import multiverse.protocol.Goods;
import multiverse.protocol.MatchMode;
import org.python.core.Py;
import org.python.core.PyObject;

/** The call of a script's {@code world} that declares kinds of match. */
public class MatchDeclarations extends ItemDeclarations {
  static final int MAX_PLAYERS = 200;

  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{M}\\p{N} _.:-]{1,64}");
  private static final int MAX_MODES = 100;
  private static final double DEFAULT_DURATION_S = 600;
  private static final double MAX_DURATION_S = 86_400;

  /** A new instance is empty until its players have arrived. */
  private static final long MIN_KEEP_EMPTY_MS = 10_000;

  private record Declared(MatchMode terms, String template) {}

  private final Map<String, Declared> modes = new LinkedHashMap<>();

  MatchDeclarations(Path folder) {
    super(folder);
  }

  public void match_mode(PyObject[] values, String[] keywords) {
    Arguments given =
        parse(
            "match_mode",
            values,
            keywords,
            "name",
            "size",
            "instance",
            "teams",
            "duration",
            "reward",
            "winner_reward");
    String name = given.text("name").strip().toLowerCase(Locale.ROOT);
    if (!NAME.matcher(name).matches() || modes.containsKey(name)) {
      throw given.wrong("name", "up to 64 letters, digits, spaces and _ . : -, and not taken");
    }
    if (modes.size() == MAX_MODES) {
      throw Py.ValueError("match_mode(): a world has at most " + MAX_MODES + " modes");
    }
    int size = count(given, "size");
    int teams = given.has("teams") ? count(given, "teams") : 1;
    if (size % teams != 0) {
      throw given.wrong("teams", "a number that divides the size");
    }
    double durationS = given.number("duration", 1, MAX_DURATION_S, DEFAULT_DURATION_S);
    MatchMode terms =
        MatchMode.newBuilder()
            .setName(name)
            .setSize(size)
            .setTeams(teams)
            .setDurationMs(Math.round(1000 * durationS))
            .setReward(goods(given, "reward"))
            .setWinnerReward(goods(given, "winner_reward"))
            .build();
    modes.put(name, new Declared(terms, Instances.canonical(given.text("instance"))));
  }

  /** Throws IllegalArgumentException if a mode does not fit its template. */
  Map<String, Mode> modes(Map<String, WorldTemplate> templates) {
    return Maps.toMap(
        modes.keySet(), name -> fit(Objects.requireNonNull(modes.get(name)), templates));
  }

  private static Mode fit(Declared mode, Map<String, WorldTemplate> templates) {
    WorldTemplate template = templates.get(mode.template);
    String needs = "the match mode " + mode.terms.getName() + " needs ";
    if (template == null) {
      throw new IllegalArgumentException(needs + "an instance template named " + mode.template);
    }
    if (template.keepEmptyMs() < MIN_KEEP_EMPTY_MS) {
      throw new IllegalArgumentException(
          needs + "a template whose keep_empty is at least " + MIN_KEEP_EMPTY_MS / 1000);
    }
    WorldDefinition map = template.definition();
    return new Mode(
        mode.terms,
        mode.template,
        IntStream.rangeClosed(1, mode.terms.getTeams())
            .mapToObj(team -> map.marker("team " + team).orElseGet(map::spawnPoint))
            .toList());
  }

  private static int count(Arguments given, String name) {
    double count = given.number(name, 1, MAX_PLAYERS);
    if (count != Math.rint(count)) {
      throw given.wrong(name, "a whole number");
    }
    return (int) count;
  }

  private Goods goods(Arguments given, String name) {
    Goods.Builder goods = Goods.newBuilder();
    if (given.has(name)) {
      given.object(name, Map.class, "a dict of counts, such as {\"coins\": 10}");
      for (PyObject key : given.get(name).asIterable()) {
        long count = GoodsArguments.amount(given, name, given.get(name).__getitem__(key));
        if (Catalogue.canonical(key.toString()).equals(Amounts.COINS)) {
          goods.setCoins(count);
        } else {
          goods.putItems(key.toString(), count);
        }
      }
    }
    return catalogue().check(goods.build());
  }
}
