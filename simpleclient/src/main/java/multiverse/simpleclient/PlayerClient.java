package multiverse.simpleclient;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.random.RandomGenerator;
import multiverse.geometry.Point;
import multiverse.simpleclient.bot.Bot;
import multiverse.simpleclient.bot.BotException;
import multiverse.simpleclient.bot.BotState;
import multiverse.simpleclient.bot.map.MapIndex;
import multiverse.simpleclient.walk.Walker;
import multiverse.terrain.Area;

/** Made by a bot's script: after each login the bot goes to its start, and walks at random. */
public final class PlayerClient {
  private final Bot bot;
  private final Walker walker;
  private final WalkOptions options;
  private final RandomGenerator random;
  private boolean halted;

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
    double y = options.zeroY ? 0 : centre.y();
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

  private void wander(Area area) {
    if (!halted && bot.state() != BotState.LOGGED_OUT && bot.state() != BotState.LOGGING_OUT) {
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
