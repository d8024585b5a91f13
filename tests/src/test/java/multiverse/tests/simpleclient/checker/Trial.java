package multiverse.tests.simpleclient.checker;

import io.netty.channel.EventLoop;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.function.Supplier;
import multiverse.geometry.Point;
import multiverse.simpleclient.bot.Account;
import multiverse.simpleclient.bot.BotOptions;
import multiverse.simpleclient.cli.Setup;
import multiverse.simpleclient.measure.Sample;
import multiverse.simpleclient.report.verdict.Result;
import multiverse.simpleclient.runner.LoadRun;
import multiverse.simpleclient.runner.Phase;
import multiverse.simpleclient.runner.RunBots;
import multiverse.simpleclient.runner.RunListener;
import multiverse.simpleclient.runner.Shape;
import multiverse.tests.harness.ScratchWorld;

/** One run of a group through a relay. Trials share a world, each at a place of its own. */
final class Trial implements RunListener {
  static final int SPACING_M = 2_048;

  /** A busy machine may excuse a finding, so a harm is repeated until one counts. */
  private static final int MAX_ROUNDS = 6;

  private final Supplier<Saboteur> saboteurs;
  private Consumer<Setup> flags = setup -> {};
  private CheckedBots.Play play = checkedBots -> rounds(checkedBots, 2);
  private String cause;
  private int observers = 200;
  private Relay relay;
  private volatile LoadRun run;
  private volatile boolean measuring;

  Trial(Supplier<Saboteur> saboteurs) {
    this.saboteurs = saboteurs;
  }

  /** Plays until a failure has this in its cause. */
  Trial until(String text) {
    cause = text;
    play = checkedBots -> rounds(checkedBots, MAX_ROUNDS);
    return this;
  }

  Trial playing(CheckedBots.Play other) {
    play = other;
    return this;
  }

  Trial with(Consumer<Setup> more) {
    flags = flags.andThen(more);
    return this;
  }

  /** The far bot is the first. The others only count bytes, except in their turns. */
  Trial observers(int count) {
    observers = count;
    return this;
  }

  static void rounds(CheckedBots checkedBots, int count) {
    for (int round = 0; round < count && !checkedBots.isHalted(); round++) {
      checkedBots.round();
    }
  }

  /** No trial starts its checks while others still load the server with their logins. */
  CompletableFuture<Result> start(
      int number, ScratchWorld world, EventLoop relayThread, CountDownLatch arriving) {
    return CompletableFuture.supplyAsync(
        () -> run(number, world, relayThread, arriving), task -> new Thread(task, "trial").start());
  }

  @Override
  public void onStart(LoadRun started) {
    run = started;
  }

  @Override
  public void onPhase(Phase next) {
    measuring |= next == Phase.MEASURE;
    relay.armed = measuring;
  }

  @Override
  public void onSample(Phase phase, Sample sample) {
    if (cause != null
        && sample.failures().stream().anyMatch(each -> each.cause().contains(cause))) {
      run.stop("the harm was found");
    }
  }

  private Result run(
      int number, ScratchWorld world, EventLoop relayThread, CountDownLatch arriving) {
    try (Relay opened = new Relay(relayThread, world.port("proxyport"), saboteurs)) {
      relay = opened;
      Setup setup =
          new Setup(
              new BotOptions(world.loginAddress()).proxyAddress(unused -> opened.address()),
              new Shape(1, List.of(), Double.POSITIVE_INFINITY, false, 0, Shape.FOREVER, 1),
              new RunBots.Rules(1, id -> Account.of(100L * number + id), observers, true));
      setup.asksForCensus = false;
      setup.listeners.add(this);
      flags.accept(setup);
      Point place = new Point(number * SPACING_M, 0, 0);
      return setup.run(
          (copy, loop, runBots) ->
              new CheckedBots(
                  number, place, run.group().loops(), runBots, arriving, this::perform));
    }
  }

  private void perform(CheckedBots checkedBots) {
    while (!relay.armed && !checkedBots.isHalted()) {
      checkedBots.pause(10);
    }
    play.perform(checkedBots);
    run.stop("the play was over");
  }
}
