package multiverse.tests.simpleclient.checker;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import multiverse.geometry.Point;
import multiverse.simpleclient.bot.Bot;
import multiverse.simpleclient.bot.BotLoop;
import multiverse.simpleclient.runner.Load;
import multiverse.simpleclient.runner.RunBots;
import multiverse.simpleclient.walk.Gait;
import multiverse.simpleclient.walk.Walker;
import multiverse.terrain.Area;

/** A few bots at a place of their own, who do all that the checks are about, round after round. */
final class CheckedBots implements Load.Copy {
  static final String WATCHER = "Watcher";
  static final String TALKER = "Talker";

  /** It goes out of range, and comes back. */
  static final String ROAMER = "Roamer";

  /** It logs out in the first round. */
  static final String QUITTER = "Quitter";

  /** It drops its link in the first round, and never resumes. */
  static final String DROPPER = "Dropper";

  static final String FAR_AWAY = "Far";
  static final String IN_AN_INSTANCE = "Hidden";

  /** Longer than a wrong view may go unnoticed. */
  private static final long PAUSE_MS = 2_200;

  final Point place;
  final Bot watcher;
  final Bot talker;
  final Bot roamer;
  final Bot farAway;

  private final Bot quitter;
  private final Bot dropper;
  private final Bot hidden;
  private final List<Bot> bots = new ArrayList<>();
  private final RunBots runBots;
  private final int number;
  private final CountDownLatch arriving;
  private final Play play;
  private final Walker walker;
  private final CompletableFuture<?> ready = new CompletableFuture<>();
  private final CompletableFuture<?> done = new CompletableFuture<>();
  private volatile boolean halted;
  private int rounds;

  /** What the group does once all are in their places, on a thread of its own. */
  interface Play {
    void perform(CheckedBots checkedBots);
  }

  /** The far bot is on the last of the threads, and all the others on the first. */
  CheckedBots(
      int number,
      Point place,
      List<BotLoop> loops,
      RunBots runBots,
      CountDownLatch arriving,
      Play play) {
    this.arriving = arriving;
    this.number = number;
    this.place = place;
    this.runBots = runBots;
    this.play = play;
    farAway = enlist(FAR_AWAY, loops.get(loops.size() - 1));
    watcher = enlist(WATCHER, loops.get(0));
    talker = enlist(TALKER, loops.get(0));
    roamer = enlist(ROAMER, loops.get(0));
    quitter = enlist(QUITTER, loops.get(0));
    dropper = enlist(DROPPER, loops.get(0));
    hidden = enlist(IN_AN_INSTANCE, loops.get(0));
    walker = new Walker(talker);
  }

  boolean isHalted() {
    return halted;
  }

  /** About five seconds. */
  void round() {
    if (rounds++ == 0) {
      startWalking();
      quitter.logout().join();
      dropper.dropLink().join();
    }
    talker.request("score", Map.of()).join();
    roamer.teleport(at(0, 500)).join();
    talk();
    roamer.teleport(at(5, 5)).join();
    talk();
  }

  /** The talker turns several times a second. */
  void startWalking() {
    var unused =
        walker.wander(Area.square(place, 30), new Gait(7, 400, 100), new SplittableRandom(number));
  }

  Point at(double dxM, double dzM) {
    return new Point(place.x() + dxM, 0, place.z() + dzM);
  }

  void pause(long ms) {
    long untilNanos = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(ms);
    while (!halted && System.nanoTime() < untilNanos) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(Math.min(ms, 50)));
    }
  }

  @Override
  public CompletableFuture<?> ready() {
    return ready;
  }

  @Override
  public CompletableFuture<?> done() {
    return done;
  }

  @Override
  public void start() {
    new Thread(this::perform, "troupe " + number).start();
  }

  @Override
  public void halt() {
    halted = true;
    walker.stop();
  }

  @Override
  public void leave() {
    var unused =
        CompletableFuture.allOf(
                bots.stream().map(runBots::dismiss).toArray(CompletableFuture[]::new))
            .thenRun(() -> done.complete(null));
  }

  private void perform() {
    try {
      arrive();
      while (!halted && arriving.getCount() > 0) {
        pause(50);
      }
      pause(1_000);
      ready.complete(null);
      play.perform(this);
    } catch (RuntimeException e) {
      if (!halted) {
        watcher.fail("the play broke off: " + e);
      }
    } finally {
      ready.complete(null);
    }
  }

  private void arrive() {
    try {
      bots.stream().map(Bot::login).toList().forEach(CompletableFuture::join);
      hidden.enterInstance("backstage").join();
      bots.stream()
          .map(bot -> bot.teleport(bot == farAway ? at(0, -500) : place))
          .toList()
          .forEach(CompletableFuture::join);
      // A hook's first call is slow.
      hidden.request("score", Map.of()).join();
    } finally {
      arriving.countDown();
    }
  }

  private void talk() {
    for (String word : List.of("one", "two", "three")) {
      talker.say("round " + rounds + " " + word).join();
    }
    farAway.say("far").join();
    hidden.say("hidden").join();
    for (Bot bot : List.of(talker, farAway, hidden)) {
      bot.request("wave", Map.of("round", rounds)).join();
    }
    pause(PAUSE_MS);
  }

  private Bot enlist(String role, BotLoop loop) {
    Bot bot = runBots.enlist(loop, account -> account.playing(role + number, Map.of()));
    bots.add(bot);
    return bot;
  }
}
