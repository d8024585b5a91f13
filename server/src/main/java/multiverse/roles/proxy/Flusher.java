package multiverse.roles.proxy;

import com.google.protobuf.MessageLite;
import it.unimi.dsi.fastutil.objects.ObjectLinkedOpenHashSet;
import java.util.List;
import multiverse.cluster.messages.Placement;
import multiverse.platform.role.RoleContext;
import multiverse.platform.role.RoleSettings;
import multiverse.roles.proxy.limits.ProxyLimits;
import multiverse.roles.proxy.view.Scene;
import multiverse.roles.proxy.view.Viewer;
import multiverse.wire.Datagram;

/**
 * Decides when each client is flushed. Each client has its own deadline, one interval after its
 * last flush or after the first change since. A change close by brings that forward, and a client
 * around whom nothing happens has none.
 */
final class Flusher {
  /** Clients that are due within this time are served together, and reading goes on in between. */
  static final long TICK_MS = 10;

  /** Every third flush looks for those who have walked into or out of range. */
  private static final double SCAN_INTERVALS = 2.1;

  /**
   * When flushes are late, more of them look, so that two looks are not further apart than this.
   */
  private static final double MAX_SCAN_GAP_MS = 570;

  /** A client's place in the order of service. */
  final class Recipient extends FlushWriter.Target implements Viewer.Listener {
    final Viewer viewer;
    private long servedNs;

    /** Its interval is over, and it waits in {@link #postponed}. */
    private boolean isPostponed;

    /** It has just woken, and its first change is not to wait. */
    private boolean isNewlyAwake;

    private Recipient(Connection connection, long oid, Placement placement) {
      super(connection);
      viewer = new Viewer(scene, oid, placement, bytesPerS, this);
    }

    @Override
    public void onWake() {
      caughtUpMs = context.clock().nowMs();
      servedNs = context.loop().nanoTime() - (long) (pace.intervalMs() * 1e6);
      isNewlyAwake = true;
      awake.addAndMoveToFirst(this);
      if (!running) {
        running = true;
        context.loop().execute(Flusher.this::tick);
      }
    }

    /** A write costs the same whatever its size, so the view goes along, and is then up to date. */
    void sendWithView(List<MessageLite> messages) {
      // The news of a teleport may come before the scene has it.
      if (!viewer.isSettled()
          || !pace.flushesEarly()
          || link.backlogBytes() > 0
          || Datagram.suitsAny(messages)
          || !awake.contains(this)) {
        connection.client.sendAll(messages);
        return;
      }
      early.remove(this);
      restartInterval(this, context.loop().nanoTime());
      serve(this, messages, context.clock().nowMs());
    }

    @Override
    public void onNearChange() {
      if (awake.contains(this) && !early.contains(this) && pace.admitNearChange()) {
        early.add(this);
      }
    }
  }

  private final RoleContext context;
  private final Scene scene;
  private final FlushWriter writer;
  private final FlushPace pace;
  private final ShardMetrics metrics;
  private final int bytesPerS;

  /** In the order of their deadlines. */
  private final ObjectLinkedOpenHashSet<Recipient> awake = new ObjectLinkedOpenHashSet<>();

  private final ObjectLinkedOpenHashSet<Recipient> early = new ObjectLinkedOpenHashSet<>();
  private final PostponedFlushes<Recipient> postponed = new PostponedFlushes<>();
  private double intervalMs;
  private double maxPostponementMs;

  /** How long the last client that was served on its deadline had waited. */
  private double lastWaitedMs;

  private long tickedNs;
  private long tickEndedNs;
  private boolean running;

  Flusher(
      RoleContext context, Scene scene, ProxyLimits limits, FlushPace pace, ShardMetrics metrics) {
    this.context = context;
    this.scene = scene;
    this.metrics = metrics;
    writer = new FlushWriter(context.settings(), scene, limits, metrics);
    bytesPerS = context.settings().get(RoleSettings.CLIENT_BYTES_PER_S);
    this.pace = pace;
    tickedNs = context.loop().nanoTime();
  }

  /** The OID is that of the client's own entity, or 0 for a spectator. */
  Recipient addRecipient(Connection connection, long oid, Placement placement) {
    Recipient recipient = new Recipient(connection, oid, placement);
    writer.views.watchAround(recipient.viewer, context.clock().nowMs());
    recipient.onWake();
    return recipient;
  }

  void removeRecipient(Recipient recipient) {
    recipient.viewer.close();
    awake.remove(recipient);
    early.remove(recipient);
    recipient.isPostponed = false;
  }

  List<Viewer> awakeViewers() {
    return awake.stream().map(recipient -> recipient.viewer).toList();
  }

  private void tick() {
    if (awake.isEmpty()) {
      running = false;
      metrics.lateWaitMs = 0;
      scene.near.restart(false);
      return;
    }
    long startNs = context.loop().nanoTime();
    intervalMs = pace.intervalMs();
    maxPostponementMs = pace.maxPostponementMs();
    try {
      chooseEarly(startNs);
      postponed.noteTick(startNs, scene.version());
      double allowedMs =
          pace.workMs(TICK_MS, (startNs - tickEndedNs) / 1e6, waitedMs(awake.first(), startNs));
      serveUntil(startNs + (long) (allowedMs * 1e6));
    } finally {
      long endNs = context.loop().nanoTime();
      metrics.ticks.record(startNs, endNs);
      metrics.flushIntervalMs = lastWaitedMs;
      tickEndedNs = endNs;
      // On overrun the interval stretches. The loop still does all other work between two ticks.
      long busyMs = (endNs - startNs) / 1_000_000;
      double restMs =
          awake.isEmpty()
              ? 0
              : pace.restMs((double) Math.min(busyMs, TICK_MS), waitedMs(awake.first(), endNs));
      context.loop().schedule(Math.max((long) restMs, TICK_MS - busyMs), this::tick);
    }
  }

  private void chooseEarly(long nowNs) {
    double longestWaitMs = waitedMs(awake.first(), nowNs);
    boolean late = pace.isLate(longestWaitMs);
    metrics.lateWaitMs = late ? longestWaitMs : 0;
    double elapsedS = (nowNs - tickedNs) / 1e9;
    pace.startTick(elapsedS, awake.size(), late);
    pace.usual.noteUpdates(elapsedS, scene.updateCount());
    tickedNs = nowNs;
    scene.near.tellViewers(pace.nearChangesPerSample(), pace::wantsNearChanges);
    scene.near.restart(intervalMs > 2 * TICK_MS);
  }

  /** When the shard is late, they wait for those whose last flush is older than their change. */
  private void releasePostponed(long nowNs) {
    double dueAgeMs = Math.max(intervalMs - TICK_MS / 2.0, waitedMs(awake.first(), nowNs));
    postponed.releaseThrough(nowNs - (long) (dueAgeMs * 1e6), this::release);
  }

  private void release(Recipient recipient) {
    if (recipient.isPostponed) {
      early.add(recipient);
    }
  }

  private void serveUntil(long endNs) {
    long nowMs = context.clock().nowMs();
    long startNs = context.loop().nanoTime();
    // Each is served at most once in a tick, however short the interval.
    for (int left = awake.size(); left > 0 && !awake.isEmpty(); left--) {
      releasePostponed(startNs);
      boolean isEarly = !early.isEmpty();
      Recipient recipient = isEarly ? early.removeFirst() : awake.first();
      double waitedMs = waitedMs(recipient, startNs);
      long nowNs = context.loop().nanoTime();
      if (!isEarly) {
        if (waitedMs + TICK_MS / 2.0 < intervalMs) {
          return;
        }
        lastWaitedMs = waitedMs;
        if (tryPostpone(recipient)) {
          restartInterval(recipient, nowNs);
          continue;
        }
      }
      restartInterval(recipient, nowNs);
      if (!serve(recipient, List.of(), nowMs) && !isEarly && recipient.viewer.trySleep()) {
        awake.remove(recipient);
      }
      if (nowNs - endNs >= 0) {
        return;
      }
    }
  }

  private boolean tryPostpone(Recipient recipient) {
    recipient.isPostponed =
        !recipient.isPostponed
            && !recipient.isNewlyAwake
            && maxPostponementMs > 0
            && postponed.tryPostpone(
                recipient,
                recipient.viewer.oldestUnsentVersion(),
                recipient.servedNs + (long) (maxPostponementMs * 1e6));
    return recipient.isPostponed;
  }

  private void restartInterval(Recipient recipient, long nowNs) {
    recipient.servedNs = nowNs;
    awake.addAndMoveToLast(recipient);
  }

  private static double waitedMs(Recipient recipient, long nowNs) {
    return (nowNs - recipient.servedNs) / 1e6;
  }

  private boolean serve(Recipient recipient, List<MessageLite> messages, long nowMs) {
    recipient.isPostponed = false;
    recipient.isNewlyAwake = false;
    double scanIntervalMs =
        Math.min(
            SCAN_INTERVALS * (intervalMs + maxPostponementMs) + TICK_MS,
            MAX_SCAN_GAP_MS - lastWaitedMs);
    return writer.serve(recipient, recipient.viewer, messages, nowMs, scanIntervalMs);
  }
}
