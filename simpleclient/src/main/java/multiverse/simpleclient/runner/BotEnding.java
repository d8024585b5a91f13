package multiverse.simpleclient.runner;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import multiverse.simpleclient.bot.BotState;
import multiverse.simpleclient.measure.Failure;

/** How many bots ended a run in one state, for one kind of cause, of which this is an example. */
public record BotEnding(BotState state, String cause, long bots) {
  private static final int MAX_KINDS = 100;

  /** True for bots that tried in vain to get in, or lost their link against their will. */
  public boolean isDropped() {
    return switch (state) {
      case FAILED, LOGGING_IN, RESUMING -> true;

      default -> false;
    };
  }

  /** Joins fates of one kind, and pools rare kinds. The most frequent comes first. */
  public static List<BotEnding> joined(Stream<BotEnding> fates) {
    Map<String, BotEnding> byKind = new LinkedHashMap<>();
    fates.forEach(
        fate -> {
          boolean fits = byKind.size() < MAX_KINDS || byKind.containsKey(fate.kind());
          BotEnding kept = fits ? fate : new BotEnding(fate.state, "(other)", fate.bots);
          byKind.merge(
              kept.kind(), kept, (a, b) -> new BotEnding(a.state, a.cause, a.bots + b.bots));
        });
    return byKind.values().stream()
        .sorted(Comparator.comparingLong(BotEnding::bots).reversed())
        .toList();
  }

  private String kind() {
    return state + Failure.withoutNumbers(cause);
  }
}
