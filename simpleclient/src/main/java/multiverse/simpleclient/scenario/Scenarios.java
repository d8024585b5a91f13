package multiverse.simpleclient.scenario;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import multiverse.script.JythonHost;
import multiverse.script.Script;
import multiverse.simpleclient.bot.BotLoop;
import multiverse.simpleclient.measure.Failure;
import multiverse.simpleclient.runner.Load;
import multiverse.simpleclient.runner.RunBots;
import org.jspecify.annotations.Nullable;

/** A load of scenarios, which share the copies by weight. */
public final class Scenarios implements Load {
  /** A scenario's file, and its share of the copies. */
  public record Weighted(Path file, double weight) {}

  final Library library;
  final Coordinator coordinator;
  final long repeats;
  final long seed;
  final StoppedCopies stopped;

  private final List<Weighted> mix;
  private final List<Script> scripts;
  private final long[] copies;
  private final Map<String, String> settings;
  private final Map<Script, Long> longestRunNanos = new ConcurrentHashMap<>();
  private final Set<String> unread = ConcurrentHashMap.newKeySet();

  /** Throws ScriptException. */
  public Scenarios(
      List<Weighted> mix,
      Map<String, String> settings,
      long repeats,
      long seed,
      Coordinator coordinator) {
    this.mix = List.copyOf(mix);
    this.settings = Map.copyOf(settings);
    this.repeats = repeats;
    this.seed = seed;
    this.coordinator = coordinator;
    JythonHost host = new JythonHost();
    scripts = mix.stream().map(Weighted::file).map(host::compile).toList();
    library = new Library();
    stopped = new StoppedCopies(library.coverage);
    mix.forEach(scenario -> library.forgottenYields.check(scenario.file.toString()));
    copies = new long[mix.size()];
    unread.addAll(settings.keySet());
  }

  /** Each copy goes to the scenario furthest below its share, so the mix holds during the ramp. */
  @Override
  public Copy copy(int number, BotLoop loop, RunBots runBots) {
    int next =
        IntStream.range(0, mix.size())
            .boxed()
            .min(Comparator.comparingDouble(i -> (copies[i] + 0.5) / mix.get(i).weight))
            .orElseThrow();
    copies[next]++;
    return new ScenarioCopy(this, scripts.get(next), number, loop, runBots);
  }

  @Override
  public List<Failure> unfinished(boolean hadTimeLimit, boolean staged) {
    Stream<Failure> withoutCopies =
        IntStream.range(0, mix.size())
            .filter(i -> copies[i] == 0)
            .mapToObj(
                i ->
                    new Failure(
                        "no copy ran this scenario: raise N or its weight",
                        mix.get(i).file.toString(),
                        1,
                        List.of(),
                        System.currentTimeMillis()));
    return Stream.concat(stopped.unfinished(hadTimeLimit, staged).stream(), withoutCopies).toList();
  }

  void noteRun(Script script, long nanos) {
    longestRunNanos.merge(script, nanos, Math::max);
  }

  /** Of the repeats that have ended, in any copy. */
  long longestRunNanos(Script script) {
    return longestRunNanos.getOrDefault(script, 0L);
  }

  /** The keys that no scenario has asked for, which are likely misspelt. */
  public Set<String> unreadSettings() {
    return new TreeSet<>(unread);
  }

  @Nullable String setting(String key) {
    unread.remove(key);
    return settings.get(key);
  }
}
