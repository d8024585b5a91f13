package multiverse.simpleclient.checker;

import java.util.HashSet;
import java.util.Iterator;
import java.util.Set;
import multiverse.simpleclient.bot.Bot;

/**
 * Gives the bots that do not check their views throughout a turn at it, each once before any has a
 * second. Thread-safe.
 */
final class CheckRotation {
  static final long TURN_MS = 10_000;

  /** The entities that all who take a turn may have in view together, since cost follows that. */
  private static final int AFFORDABLE_ENTITIES = 10_000;

  /** Turns at one time, for each bot that checks throughout. */
  private static final int MAX_TURNS_PER_OBSERVER = 10;

  /** Turns start a few at a time, so that they do not all end together. */
  private static final int STARTS_PER_CALL = 2;

  private static final double SMOOTHING = 0.1;

  private final GroundTruth groundTruth;

  // Bots hash by identity, which spreads the turns over those who logged in early and late.
  private Set<Bot> waiting = new HashSet<>();
  private Set<Bot> served = new HashSet<>();
  private final Set<Bot> inTurn = new HashSet<>();
  private final Set<Bot> observers = new HashSet<>();
  private double meanViewSize;

  CheckRotation(GroundTruth groundTruth) {
    this.groundTruth = groundTruth;
  }

  synchronized void add(Bot bot) {
    waiting.add(bot);
  }

  synchronized void addObserver(Bot bot) {
    observers.add(bot);
  }

  synchronized void remove(Bot bot) {
    waiting.remove(bot);
    served.remove(bot);
    inTurn.remove(bot);
    observers.remove(bot);
  }

  /** Observers call it each second, with the size of a whole view. */
  synchronized void startTurns(int viewSize) {
    meanViewSize += (viewSize - meanViewSize) * (viewSize > meanViewSize ? 1 : SMOOTHING);
    double limit =
        Math.max(
            observers.size(),
            Math.min(
                observers.size() * MAX_TURNS_PER_OBSERVER,
                AFFORDABLE_ENTITIES / Math.max(1, meanViewSize)));
    for (int i = 0; i < STARTS_PER_CALL && inTurn.size() < limit; i++) {
      if (waiting.isEmpty() && !served.isEmpty()) {
        waiting = served;
        served = new HashSet<>();
      }
      Iterator<Bot> next = waiting.iterator();
      if (!next.hasNext()) {
        return;
      }
      Bot bot = next.next();
      next.remove();
      inTurn.add(bot);
      bot.loop().execute(() -> BotChecker.takeTurn(bot, groundTruth));
    }
  }

  synchronized void endTurn(Bot bot) {
    if (inTurn.remove(bot)) {
      served.add(bot);
    }
  }
}
