package multiverse.scripting.jython;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import multiverse.game.definition.WorldDefinition;
import multiverse.game.hooks.Declined;
import multiverse.game.instances.Instances;
import multiverse.game.instances.WorldTemplate;
import multiverse.game.matches.MatchResults;
import multiverse.game.matches.Mode;
import multiverse.protocol.Goods;
import multiverse.protocol.MatchInfo;
import multiverse.protocol.MatchMode;
import multiverse.roles.world.hooks.HookContext;
import multiverse.wire.Data;
import org.python.core.Py;
import org.python.core.PyObject;

/** The verbs that declare kinds of match, and that read and end the match of a hook's instance. */
final class MatchVerbs {
  private static final int MAX_PLAYERS = 200;

  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{M}\\p{N} _.:-]{1,64}");
  private static final int MAX_MODES = 100;
  private static final int MAX_GOAL_CHARACTERS = 120;
  private static final double DEFAULT_DURATION_S = 600;
  private static final double MAX_DURATION_S = 86_400;

  /** A new instance is empty until its players have arrived. */
  private static final long MIN_KEEP_EMPTY_MS = 10_000;

  record Declared(MatchMode terms, String template) {}

  private MatchVerbs() {}

  @Verb(
      value = {"name", "size", "instance", "teams", "duration", "reward", "winner_reward", "goal"},
      declares = true)
  static void match_mode(ScriptWorld world, Arguments given) {
    String name = given.text("name").strip().toLowerCase(Locale.ROOT);
    if (!NAME.matcher(name).matches() || world.modes.containsKey(name)) {
      throw given.wrong("name", "up to 64 letters, digits, spaces and _ . : -, and not taken");
    }
    if (world.modes.size() == MAX_MODES) {
      throw Py.ValueError("match_mode(): a world has at most " + MAX_MODES + " modes");
    }
    int size = given.wholeNumber("size", 1, MAX_PLAYERS);
    int teams = given.has("teams") ? given.wholeNumber("teams", 1, MAX_PLAYERS) : 1;
    if (size % teams != 0) {
      throw given.wrong("teams", "a number that divides the size");
    }
    double durationS = given.number("duration", 1, MAX_DURATION_S, DEFAULT_DURATION_S);
    String goal = given.text("goal", "").strip();
    if (goal.codePointCount(0, goal.length()) > MAX_GOAL_CHARACTERS) {
      throw given.wrong("goal", "a text of up to " + MAX_GOAL_CHARACTERS + " characters");
    }
    MatchMode terms =
        MatchMode.newBuilder()
            .setName(name)
            .setGoal(goal)
            .setSize(size)
            .setTeams(teams)
            .setDurationMs(Math.round(1000 * durationS))
            .setReward(reward(world, given, "reward"))
            .setWinnerReward(reward(world, given, "winner_reward"))
            .build();
    world.modes.put(name, new Declared(terms, Instances.canonical(given.text("instance"))));
  }

  @Verb
  static Request match(ScriptWorld world) {
    HookContext hook = CurrentHook.get();
    hook.countEffect();
    return new Request(hook.services().matches().describe(hook.instanceId()), MatchVerbs::dict);
  }

  @Verb("winner")
  static Request end_match(ScriptWorld world, Arguments given) {
    HookContext hook = CurrentHook.get();
    ToIntFunction<MatchInfo> winner = winningTeam(given);
    long instance = hook.instanceId();
    return new Request(hook.request(() -> hook.services().matches().end(instance, winner)));
  }

  /** Throws IllegalArgumentException if a mode does not fit its template. */
  static Mode fit(Declared mode, Map<String, WorldTemplate> templates) {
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

  private static Goods reward(ScriptWorld world, Arguments given, String name) {
    if (given.has(name)) {
      given.object(name, Map.class, "a dict of counts, such as {\"coins\": 10}");
    }
    return GoodsArguments.counted(world, given, GoodsArguments.read(given, name));
  }

  private static PyObject dict(MatchInfo match) {
    List<List<Long>> teams =
        IntStream.rangeClosed(1, match.getMode().getTeams())
            .mapToObj(
                team ->
                    match.getPlayersList().stream()
                        .filter(player -> player.getTeam() == team)
                        .map(MatchInfo.Player::getOid)
                        .toList())
            .toList();
    return Arguments.dict(
        Data.encodeFields(
            Map.of(
                "id",
                match.getId(),
                "mode",
                match.getMode().getName(),
                "deadline",
                match.getDeadlineMs() / 1000.0,
                "teams",
                teams)));
  }

  /** From the argument {@code winner}: a team's number, a player, or nothing for a draw. */
  private static ToIntFunction<MatchInfo> winningTeam(Arguments given) {
    if (given.has("winner")
        && given.get("winner").__tojava__(ScriptEntity.class) instanceof ScriptEntity entity) {
      long oid = entity.getOid();
      return match ->
          match.getPlayersList().stream()
              .filter(player -> player.getOid() == oid)
              .findAny()
              .orElseThrow(() -> new Declined("The winner does not play in this match"))
              .getTeam();
    }
    int team = (int) given.number("winner", 0, MAX_PLAYERS, MatchResults.DRAW);
    return match -> team;
  }
}
