package multiverse.simpleclient.runner;

import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import multiverse.simpleclient.bot.Account;
import multiverse.simpleclient.bot.Bot;
import multiverse.simpleclient.bot.BotLoop;
import multiverse.simpleclient.bot.BotState;
import multiverse.simpleclient.checker.GroundTruth;
import multiverse.simpleclient.measure.Sample;

/**
 * A run's bots. A bot's id, and with it its account, is used again once it has retired, so that a
 * long run creates no more characters than it has bots at one time. Thread-safe.
 */
public final class RunBots {
  /**
   * How bots are made.
   *
   * @param firstId ids count up from this
   * @param accounts by id
   * @param observers how many check their views throughout; the rest take turns
   * @param othersOnlyCountBytes whether the rest leave perception and chat undecoded, out of turn
   */
  public record Rules(
      int firstId, IntFunction<Account> accounts, int observers, boolean othersOnlyCountBytes) {}

  private final Rules rules;
  private final GroundTruth groundTruth;
  private final int observerSpacing;
  private final BitSet taken = new BitSet();
  private final Set<Bot> active = new LinkedHashSet<>();
  private final Map<Bot, BotEnding> beforeLeaving = new HashMap<>();
  private List<BotEnding> retired = List.of();

  RunBots(Rules rules, int copies, GroundTruth groundTruth) {
    this.rules = rules;
    this.groundTruth = groundTruth;
    // An odd spacing reaches both bots of scenarios that come in pairs.
    observerSpacing = (Math.max(1, copies / Math.max(1, rules.observers)) - 1) | 1;
  }

  /** A bot that has yet to log in. */
  public synchronized Bot enlist(BotLoop loop) {
    return enlist(loop, UnaryOperator.identity());
  }

  public synchronized Bot enlist(BotLoop loop, UnaryOperator<Account> account) {
    int seat = taken.nextClearBit(0);
    int id = rules.firstId + seat;
    if (id >= Account.BLOCK_SIZE) {
      throw new IllegalStateException(
          "a run has at most " + (Account.BLOCK_SIZE - 1) + " bots at once");
    }
    taken.set(seat);
    Bot bot = new Bot(loop, id, account.apply(rules.accounts.apply(id)));
    if (seat % observerSpacing == 0 && seat / observerSpacing < rules.observers) {
      groundTruth.observeWith(bot);
    } else {
      groundTruth.record(bot);
      bot.setBytesOnly(rules.othersOnlyCountBytes);
    }
    active.add(bot);
    return bot;
  }

  /**
   * Logs the bot out if need be, and retires it. One that has lost its link must come back first,
   * or it is dropped. For the bot's loop. The future never fails.
   */
  public CompletableFuture<?> dismiss(Bot bot) {
    if (bot.state() == BotState.RESUMING) {
      return bot.resumeEnded().thenComposeAsync(unused -> dismiss(bot), bot.loop());
    }
    // A logout's future may complete just before the bot's state changes.
    return bot.logout()
        .whenCompleteAsync((unused, failure) -> retire(bot), bot.loop())
        .exceptionally(failure -> null);
  }

  private synchronized void retire(Bot bot) {
    if (active.remove(bot)) {
      groundTruth.retire(bot);
      taken.clear(bot.id() - rules.firstId);
      retired = BotEnding.joined(Stream.concat(retired.stream(), Stream.of(fateOf(bot))));
    }
  }

  void addCheckedTo(Sample sample) {
    groundTruth.addTo(sample);
  }

  synchronized Map<BotState, Long> countByState() {
    Map<BotState, Long> counts = new EnumMap<>(BotState.class);
    Arrays.stream(BotState.values()).forEach(state -> counts.put(state, 0L));
    active.forEach(bot -> counts.merge(bot.state(), 1L, Long::sum));
    retired.stream()
        .filter(BotEnding::isDropped)
        .forEach(fate -> counts.merge(fate.state(), fate.bots(), Long::sum));
    return counts;
  }

  synchronized boolean isAnyConnecting() {
    return active.stream()
        .anyMatch(bot -> bot.state() == BotState.LOGGING_IN || bot.state() == BotState.RESUMING);
  }

  /** The run is about to log the bots out, which is no part of their fate. */
  synchronized void closeBooks() {
    active.forEach(bot -> beforeLeaving.put(bot, fateOf(bot)));
  }

  /** A bot that is still here was cut off. */
  synchronized Stream<BotEnding> fates() {
    return Stream.concat(
        retired.stream(),
        active.stream()
            .map(
                bot ->
                    bot.state() == BotState.FAILED
                        ? fateOf(bot)
                        : new BotEnding(BotState.FAILED, hungCause(bot), 1))
            .toList()
            .stream());
  }

  static String hungCause(Bot bot) {
    return "hung at exit, while " + bot.state().label();
  }

  synchronized void forEachOnItsLoop(Consumer<Bot> action) {
    active.forEach(bot -> bot.loop().execute(() -> action.accept(bot)));
  }

  private BotEnding fateOf(Bot bot) {
    BotEnding now = new BotEnding(bot.state(), bot.cause(), 1);
    return bot.state() == BotState.FAILED ? now : beforeLeaving.getOrDefault(bot, now);
  }
}
