package multiverse.simpleclient;

import java.util.concurrent.CompletableFuture;
import multiverse.script.ScriptException;
import multiverse.simpleclient.bot.Bot;
import multiverse.simpleclient.bot.BotException;
import multiverse.simpleclient.bot.BotListener;
import multiverse.simpleclient.bot.BotState;
import multiverse.simpleclient.runner.Load;
import multiverse.simpleclient.runner.RunBots;
import org.jspecify.annotations.Nullable;

/** The life of one SimpleClient in a run: its scripts, its logins, and its leaving. */
final class ScriptedBot implements Load.Copy, BotListener {
  private static final long CYCLE_PAUSE_MS = 5_000;

  private final SimpleClient client;
  private final Bot bot;
  private final RunBots runBots;
  private final CompletableFuture<Boolean> ready = new CompletableFuture<>();
  private final CompletableFuture<Boolean> done = new CompletableFuture<>();
  private boolean halted;

  /** Its link was lost on the way to its start, so it sets out again once it has resumed. */
  private boolean interrupted;

  ScriptedBot(SimpleClient client, RunBots runBots) {
    this.client = client;
    this.runBots = runBots;
    bot = client.getBot();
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
    bot.addListener(this);
    try {
      client.runScripts();
      logIn();
    } catch (ScriptException e) {
      bot.fail(e.reason(), e.place());
    }
  }

  @Override
  public void halt() {
    halted = true;
    if (client.player != null) {
      client.player.halt();
    }
    bot.stop();
  }

  @Override
  public void leave() {
    halted = true;
    runBots
        .dismiss(bot)
        .thenRun(
            () -> {
              ready.complete(true);
              done.complete(true);
            });
  }

  @Override
  public void onStateChange(BotState previous, BotState next) {
    if (next == BotState.FAILED) {
      bot.loop().execute(this::leave);
    } else if (next == BotState.IN_WORLD && interrupted) {
      interrupted = false;
      bot.loop().execute(() -> await(begin()));
    }
  }

  private void logIn() {
    if (!halted) {
      await(bot.login().thenCompose(in -> begin()));
    }
  }

  private void await(CompletableFuture<?> begun) {
    begun.whenCompleteAsync((unused, failure) -> onBegun(failure), bot.loop());
  }

  private CompletableFuture<?> begin() {
    if (client.load.options.exitsAfterLogin() || client.exitsOnLogin()) {
      leave();
    }
    return client.player == null || halted
        ? CompletableFuture.completedFuture(client)
        : client.player.begin();
  }

  private void onBegun(@Nullable Throwable failure) {
    if (failure != null && bot.state() == BotState.RESUMING) {
      interrupted = true;
      return;
    }
    long cycleMs = client.load.options.cycleMs();
    if (failure != null && !halted) {
      bot.fail(BotException.describe(failure));
    } else if (cycleMs > 0) {
      bot.loop().after(cycleMs, this::cycle);
    }
    ready.complete(true);
  }

  private void cycle() {
    if (!halted) {
      bot.logout().thenRun(() -> bot.loop().after(CYCLE_PAUSE_MS, this::logIn));
    }
  }
}
