package multiverse.simpleclient.check;

import com.google.protobuf.MessageLite;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import multiverse.geometry.Motion;
import multiverse.protocol.Correction;
import multiverse.protocol.Outage;
import multiverse.protocol.Refusal;
import multiverse.simpleclient.bot.Bot;
import multiverse.simpleclient.bot.BotListener;
import multiverse.simpleclient.bot.BotState;
import multiverse.simpleclient.measure.Names;
import multiverse.simpleclient.measure.Sample;
import org.jspecify.annotations.Nullable;

/**
 * The truth about all the bots of a process, against which some of them check their views.
 * Thread-safe.
 */
public final class Ledger {
  final Map<Long, Track> tracks = new ConcurrentHashMap<>();
  final Doubts stalls = new Doubts();
  final Outages outages = new Outages();
  final boolean expectsOutages;
  final Set<Long> checkedOids = ConcurrentHashMap.newKeySet();

  private final Set<Inspector> inspectors = ConcurrentHashMap.newKeySet();
  final boolean asksForCensus;
  private volatile boolean checking;
  private volatile Whereabouts whereabouts = new Whereabouts(List.of(), Long.MIN_VALUE);

  /** With censuses, mobs and other processes' players are checked too. */
  public Ledger(boolean asksForCensus, boolean expectsOutages) {
    this.expectsOutages = expectsOutages;
    this.asksForCensus = asksForCensus;
  }

  /** What looks wrong between these times of the world is counted apart from mismatches. */
  public synchronized void excuse(long fromMs, long untilMs) {
    stalls.add(fromMs, untilMs);
  }

  /** Sets the gauges of outages, and of the share of characters that have checked their views. */
  public void addTo(Sample sample) {
    outages.addTo(sample);
    sample.gauge(Names.CHARACTERS_CHECKED, checkedOids.size());
    sample.gauge(Names.CHARACTERS, tracks.size());
  }

  /** Records what the bot does. Call it before the bot logs in. */
  public void record(Bot bot) {
    bot.addListener(new Recorder(bot));
  }

  /** Records the bot, and has it check its view and measure delay. */
  public void observeWith(Bot bot) {
    record(bot);
    bot.addListener(new Inspector(bot, this));
  }

  /** Starts the checks that run each second. */
  public void startChecks() {
    checking = true;
  }

  /** Ends them, and passes judgement on what they found. */
  public CompletableFuture<?> stopChecks() {
    checking = false;
    return sumOverInspectors(Inspector::judgeAll);
  }

  /**
   * For when all bots stand still: how many entities are wrong in views right now. It records
   * nothing.
   */
  public CompletableFuture<Integer> countWrong() {
    return sumOverInspectors(Inspector::countWrong);
  }

  /** Records those as mismatches. */
  public CompletableFuture<?> checkExactly() {
    return sumOverInspectors(Inspector::checkExactly);
  }

  /** At some moment of the last {@code windowMs}. */
  Whereabouts whereabouts(long nowMs, long windowMs) {
    Whereabouts recent = whereabouts;
    if (recent.timeMs <= nowMs - windowMs || recent.timeMs > nowMs) {
      recent = new Whereabouts(tracks.values(), nowMs);
      whereabouts = recent;
    }
    return recent;
  }

  boolean isChecking() {
    return checking;
  }

  Set<Inspector> inspectors() {
    return inspectors;
  }

  private CompletableFuture<Integer> sumOverInspectors(Function<Inspector, Integer> task) {
    CompletableFuture<Integer> sum = CompletableFuture.completedFuture(0);
    for (Inspector inspector : inspectors) {
      sum = sum.thenCombine(inspector.loop().call(() -> task.apply(inspector)), Integer::sum);
    }
    return sum;
  }

  private final class Recorder implements BotListener {
    private final Bot bot;
    private @Nullable Track track;
    private long askedInNanos;

    Recorder(Bot bot) {
      this.bot = bot;
    }

    @Override
    public void onStateChange(BotState previous, BotState next) {
      long nowMs = bot.loop().nowMs();
      if (next == BotState.LOGGING_IN) {
        askedInNanos = System.nanoTime();
      } else if (next == BotState.IN_WORLD) {
        track = tracks.computeIfAbsent(bot.oid(), Track::new);
        track.botId = bot.id();
        if (previous == BotState.LOGGING_IN) {
          track.transitions.add(
              nowMs - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - askedInNanos), nowMs);
        }
        track.outages.close(nowMs);
        addStep(bot.motion(), false);
      }
      if (track == null) {
        return;
      }
      if (next == BotState.LOGGING_OUT) {
        track.transitions.add(nowMs, Doubts.OPEN);
      } else if (previous == BotState.LOGGING_OUT && next == BotState.LOGGED_OUT) {
        track.transitions.close(nowMs);
        addStep(null, false);
      } else if (previous == BotState.IN_WORLD) {
        track.outages.add(bot.linkDownSinceMs(), Doubts.OPEN);
        if (next == BotState.RESUMING && !expectsOutages) {
          bot.loop().meter().count(Names.UNEXPECTED_LOST_LINKS);
        }
      }
    }

    @Override
    public void onMove(Motion motion) {
      addStep(motion, true);
    }

    @Override
    public void onSay(String text) {
      if (track != null) {
        track.add(new Track.Line(text, bot.loop().nowMs()));
      }
    }

    @Override
    public void onMessage(MessageLite message) {
      if (track == null) {
        return;
      }
      if (message instanceof Correction correction) {
        long nowMs = bot.loop().nowMs();
        if (correction.getCause().isEmpty()) {
          track.transitions.add(nowMs - Inspector.WINDOW_MS, nowMs);
        }
        addStep(bot.motion(), false);
      } else if (message instanceof Refusal) {
        track.lastLine().refused = true;
      } else if (message instanceof Outage outage) {
        if (outages.add(outage, bot.loop().nowMs()) && !expectsOutages) {
          bot.loop().meter().count(Names.UNEXPECTED_OUTAGES);
        }
      }
    }

    private void addStep(@Nullable Motion motion, boolean sent) {
      if (track != null) {
        track.add(new Track.Step(motion, bot.instance(), bot.loop().nowMs(), sent));
      }
    }
  }
}
