package multiverse.simpleclient;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.random.RandomGenerator;
import multiverse.geometry.Point;
import multiverse.simpleclient.bot.Bot;
import multiverse.simpleclient.bot.BotException;
import multiverse.simpleclient.bot.BotState;
import multiverse.simpleclient.bot.map.MapIndex;
import multiverse.simpleclient.walk.Walker;
import multiverse.terrain.Area;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;

/** Made by a bot's script: after each login the bot goes to its start, and walks at random. */
public final class PlayerClient {
  private final Bot bot;
  private final Walker walker;
  private final WalkOptions options;
  private final RandomGenerator random;
  private final List<Routine> routines = new ArrayList<>(0);
  private boolean halted;

  /** An action that the bot repeats while it walks. */
  private final class Routine implements Runnable {
    private final long intervalNanos;
    private final Runnable action;
    private long dueNanos;
    private @Nullable Future<?> timer;

    Routine(long intervalMs, Runnable action) {
      intervalNanos = TimeUnit.MILLISECONDS.toNanos(intervalMs);
      this.action = action;
    }

    /** A random phase spreads the actions of bots that logged in together. */
    void start() {
      if (timer != null) {
        timer.cancel(false);
      }
      dueNanos = System.nanoTime() + random.nextLong(intervalNanos);
      timer = bot.loop().at(dueNanos, this);
    }

    @Override
    public void run() {
      if (mayWalk() && bot.state() != BotState.FAILED) {
        dueNanos += intervalNanos;
        timer = bot.loop().at(dueNanos, this);
        action.run();
      }
    }
  }

  public PlayerClient() {
    this("");
  }

  /** Throws IllegalArgumentException for a bad option. */
  public PlayerClient(String options) {
    SimpleClient client = SimpleClient.getInstantiatingSimpleClient();
    this.options = client.load.walkOptions(options);
    bot = client.getBot();
    walker = new Walker(bot);
    random = client.load.randomFor(bot);
    client.player = this;
  }

  /**
   * Before login: the bot will run the action on a fixed schedule for as long as it walks. What the
   * action starts is timed from when it was due.
   */
  public void every(long intervalMs, Runnable action) {
    Validate.isTrue(intervalMs > 0, "the interval must be positive");
    routines.add(new Routine(intervalMs, action));
  }

  /** Completes once the bot is at its start. */
  CompletableFuture<?> begin() {
    return (options.instance.isEmpty()
            ? bot.mapIndex()
            : bot.enterInstance(options.instance).thenCompose(entered -> bot.mapIndex()))
        .thenCompose(this::goToStart);
  }

  void halt() {
    halted = true;
    walker.stop();
  }

  private CompletableFuture<?> goToStart(MapIndex mapIndex) {
    Optional<Point> home = options.home(mapIndex);
    Point centre = home.orElseGet(bot::position);
    double y = options.zeroY || mapIndex.ground().hasTerrain() ? 0 : centre.y();
    Area area = options.area(mapIndex, centre);
    Point start =
        options.randomStart
            ? mapIndex.randomPoint(area, random, y)
            : new Point(centre.x(), y, centre.z());
    CompletableFuture<?> there =
        start.equals(bot.position())
            ? CompletableFuture.completedFuture(start)
            : bot.teleport(start);
    return there.thenRun(() -> bot.loop().after(options.pauseMs, () -> wander(area)));
  }

  private boolean mayWalk() {
    return !halted && bot.state() != BotState.LOGGED_OUT && bot.state() != BotState.LOGGING_OUT;
  }

  private void wander(Area area) {
    if (mayWalk()) {
      routines.forEach(Routine::start);
      walker
          .wander(area, options.gait, random)
          .whenComplete(
              (unused, failure) -> {
                if (failure != null) {
                  bot.fail(BotException.describe(failure));
                }
              });
    }
  }
}
