package multiverse.simpleclient.checker;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import multiverse.simpleclient.bot.Bot;
import multiverse.simpleclient.bot.BotLoop;
import multiverse.simpleclient.measure.Names;
import multiverse.simpleclient.measure.Sample;
import org.jspecify.annotations.Nullable;

/** The truth about all the bots of a process, against which they check their views. Thread-safe. */
public final class GroundTruth {
  final Map<Long, Track> tracks = new ConcurrentHashMap<>();
  final Outages outages = new Outages();
  final Signatures signatures = new Signatures();
  final CheckRotation rotation = new CheckRotation(this);
  final boolean asksForCensus;
  final boolean expectsOutages;
  volatile long resumeGraceMs;

  /** False for as long as no bot has said anything. */
  volatile boolean hasLines;

  /** False for as long as no bot has got an event of its own. */
  volatile boolean hasEvents;

  /** False for as long as no bot has been told of a public property of its own. */
  volatile boolean hasProperties;

  /** False for as long as no bot has been hidden from anyone. */
  volatile boolean hasHiding;

  private final List<Track> tracksByIndex = new ArrayList<>();
  private final Map<Integer, Track> tracksByBotId = new ConcurrentHashMap<>();
  private final Map<BotLoop, Stalls> stalls = new ConcurrentHashMap<>();
  private final Set<BotChecker> checkers = ConcurrentHashMap.newKeySet();
  private final AtomicLong charactersChecked = new AtomicLong();
  private volatile boolean started;
  private volatile boolean stopped;

  /**
   * Weak, since its steps link to all later ones, and there may be no more checks to replace it.
   */
  private volatile WeakReference<PositionSnapshot> snapshot = new WeakReference<>(null);

  /**
   * With censuses, mobs and other processes' players are checked too. Outages and lost links excuse
   * nothing unless they are expected.
   */
  public GroundTruth(boolean asksForCensus, boolean expectsOutages) {
    this.asksForCensus = asksForCensus;
    this.expectsOutages = expectsOutages;
  }

  /** Call it often, on that thread. A stall excuses what its own bots saw or did, and no more. */
  public void noteLag(BotLoop loop, long lateMs) {
    // Until one of its bots is in, there is nothing to excuse, and the clock may be far off.
    Stalls own = stalls.get(loop);
    if (own != null) {
      own.onRun(loop.nowMs(), lateMs);
    }
  }

  /** Sets the gauges of outages, and of the share of characters that have checked their views. */
  public void addTo(Sample sample) {
    outages.addTo(sample);
    sample.gauge(Names.CHARACTERS_CHECKED, charactersChecked.get());
    sample.gauge(Names.CHARACTERS, tracks.size());
  }

  /** Records what the bot does, and gives it turns at checking. Call it before the bot logs in. */
  public void record(Bot bot) {
    bot.addListener(new Recorder(bot, this));
    rotation.add(bot);
  }

  /** Records the bot, and has it check its view and measure delay throughout. */
  public void observeWith(Bot bot) {
    bot.addListener(new Recorder(bot, this));
    BotChecker.observeThroughout(bot, this);
    rotation.addObserver(bot);
  }

  /** The bot will not log in again. */
  public void retire(Bot bot) {
    rotation.remove(bot);
  }

  /** Starts the checks that run each second. */
  public void startChecks() {
    started = true;
  }

  /** Ends them. It completes when every thread knows. */
  public CompletableFuture<?> stopChecks() {
    stopped = true;
    return sumOverCheckers(BotChecker::noteStop);
  }

  /** For when all bots stand still: how much is wrong or awaited right now. It records nothing. */
  public CompletableFuture<Integer> countWrong() {
    return sumOverCheckers(BotChecker::countWrong);
  }

  /** Records that as mismatches, and passes judgement on all that was found before. */
  public CompletableFuture<?> checkExactly() {
    return sumOverCheckers(BotChecker::checkExactly);
  }

  /** For a bot that has just come into the world. */
  Track trackOf(Bot bot) {
    Track track = tracks.computeIfAbsent(bot.oid(), this::newTrack);
    track.botId = bot.id();
    track.stalls = stalls.computeIfAbsent(bot.loop(), unused -> new Stalls());
    tracksByBotId.put(bot.id(), track);
    resumeGraceMs = bot.welcome().getResumeGraceMs();
    return track;
  }

  /** The character that a bot of this id played last. */
  @Nullable Track lastTrackOf(Bot bot) {
    return tracksByBotId.get(bot.id());
  }

  /** For the thread of the character's bot. */
  void noteChecked(Track track) {
    if (!track.viewChecked) {
      track.viewChecked = true;
      charactersChecked.incrementAndGet();
    }
  }

  /** At some moment of the last {@code windowMs}. */
  PositionSnapshot snapshot(long nowMs, long windowMs) {
    PositionSnapshot recent = snapshot.get();
    if (recent == null || recent.timeMs < nowMs - windowMs || recent.timeMs > nowMs) {
      recent = new PositionSnapshot(tracksByIndex(), nowMs);
      snapshot = new WeakReference<>(recent);
    }
    return recent;
  }

  boolean hasStarted() {
    return started;
  }

  boolean hasStopped() {
    return stopped;
  }

  boolean isChecking() {
    return started && !stopped;
  }

  Set<BotChecker> checkers() {
    return checkers;
  }

  private synchronized Track newTrack(long oid) {
    Track track = new Track(oid, tracksByIndex.size());
    tracksByIndex.add(track);
    return track;
  }

  private synchronized List<Track> tracksByIndex() {
    return new ArrayList<>(tracksByIndex);
  }

  private CompletableFuture<Integer> sumOverCheckers(Function<BotChecker, Integer> task) {
    CompletableFuture<Integer> sum = CompletableFuture.completedFuture(0);
    for (BotChecker checker : checkers) {
      sum = sum.thenCombine(checker.loop().call(() -> task.apply(checker)), Integer::sum);
    }
    return sum;
  }
}
