package multiverse.roles.proxy;

import com.google.common.primitives.Doubles;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.util.ReferenceCountUtil;
import it.unimi.dsi.fastutil.objects.ObjectLinkedOpenHashSet;
import java.util.List;
import java.util.function.IntSupplier;
import multiverse.cluster.messages.Placement;
import multiverse.edge.link.Link;
import multiverse.platform.role.RoleContext;
import multiverse.platform.role.RoleSettings;
import multiverse.protocol.Reason;
import multiverse.roles.proxy.limits.ProxyLimits;
import multiverse.roles.proxy.view.Scene;
import multiverse.roles.proxy.view.ViewWriter;
import multiverse.roles.proxy.view.Viewer;
import org.jspecify.annotations.Nullable;

/**
 * Sends each client its view and chat in one write per flush. Each client has its own deadline, one
 * interval after its last flush. A change close by brings that forward, and a client around whom
 * nothing happens has none.
 */
final class Flusher {
  /** Clients that are due within this time are served together, and reading goes on in between. */
  private static final long TICK_MS = 10;

  private static final double MIN_INTERVAL_MS = 10;

  /** While there are cores to spare, this and a collector's pause stay under a quarter second. */
  private static final double MAX_INTERVAL_MS = 175;

  /** A write costs the same whatever its size, so the interval grows with the root of the load. */
  private static final double INTERVAL_MS_PER_ROOT_CLIENT = 2;

  private static final double SPREAD_OUT_INTERVAL_MS_PER_CLIENT = 0.065;

  /** Every second flush looks for those who have walked into or out of range. */
  private static final double SCAN_INTERVALS = 1.5;

  /** In a dense crowd something close by changes all the time, and writes would multiply. */
  private static final double EARLY_FLUSHES_PER_CLIENT_S = 4;

  private static final double EARLY_BURST_S = 0.25;

  /** A shard whose flushes are this share of an interval late is short of CPU. */
  private static final double MAX_LATE_SHARE = 0.1;

  /** It then allows only so many, which is enough for players who are spread out. */
  private static final double EARLY_FLUSHES_PER_CLIENT_S_IF_LATE = 1.2;

  private static final int SPARE_BYTES = 2048;

  /** A client's place in the order of service. */
  final class Recipient implements Viewer.Listener {
    final Viewer viewer;
    private final Connection connection;
    private final Link link;
    private long caughtUpMs = context.clock().nowMs();
    private long servedNs;

    private Recipient(Connection connection, long oid, Placement placement) {
      this.connection = connection;
      link = connection.client.link();
      viewer = new Viewer(scene, oid, placement, bytesPerS, this);
    }

    @Override
    public void onWake() {
      caughtUpMs = context.clock().nowMs();
      servedNs = context.loop().nanoTime() - (long) (intervalMs() * 1e6);
      awake.addAndMoveToFirst(this);
      if (!running) {
        running = true;
        context.loop().execute(Flusher.this::tick);
      }
    }

    @Override
    public void onNearChange() {
      if (awake.contains(this) && early.add(this)) {
        earlyAllowance--;
      }
    }
  }

  private final RoleContext context;
  private final Scene scene;
  private final ViewWriter writer;
  private final ProxyLimits limits;
  private final IntSupplier proxyUsers;
  private final ShardMetrics metrics;
  private final int bytesPerS;
  private final long slowTimeoutMs;
  private final long fixedIntervalMs;

  /** In the order of their deadlines. */
  private final ObjectLinkedOpenHashSet<Recipient> awake = new ObjectLinkedOpenHashSet<>();

  private final ObjectLinkedOpenHashSet<Recipient> early = new ObjectLinkedOpenHashSet<>();
  private @Nullable ByteBuf spare;
  private double earlyAllowance;

  /** More clients have changes close by than can be served early. */
  private boolean crowded;

  private long tickedNs;
  private boolean running;

  Flusher(
      RoleContext context,
      Scene scene,
      ProxyLimits limits,
      IntSupplier proxyUsers,
      ShardMetrics metrics) {
    this.context = context;
    this.scene = scene;
    this.limits = limits;
    this.proxyUsers = proxyUsers;
    this.metrics = metrics;
    writer =
        new ViewWriter(
            scene, context.settings().get(RoleSettings.PERCEIVER_RANGE_M), metrics.sent::count);
    bytesPerS = context.settings().get(RoleSettings.CLIENT_BYTES_PER_S);
    slowTimeoutMs = context.settings().get(RoleSettings.SLOW_READER_TIMEOUT_MS);
    fixedIntervalMs = context.settings().get(RoleSettings.FLUSH_INTERVAL_MS);
    tickedNs = context.loop().nanoTime();
  }

  /** The OID is that of the client's own entity, or 0 for a spectator. */
  Recipient addRecipient(Connection connection, long oid, Placement placement) {
    Recipient recipient = new Recipient(connection, oid, placement);
    writer.watchAround(recipient.viewer, context.clock().nowMs());
    recipient.onWake();
    return recipient;
  }

  void removeRecipient(Recipient recipient) {
    recipient.viewer.close();
    awake.remove(recipient);
    early.remove(recipient);
  }

  List<Viewer> awakeViewers() {
    return awake.stream().map(recipient -> recipient.viewer).toList();
  }

  private double intervalMs() {
    if (fixedIntervalMs > 0) {
      return fixedIntervalMs;
    }
    int users = proxyUsers.getAsInt();
    double intervalMs = INTERVAL_MS_PER_ROOT_CLIENT * Math.sqrt(users);
    if (!crowded) {
      // Those who are near are served early, so the rest can wait longer.
      intervalMs = Math.max(intervalMs, users * SPREAD_OUT_INTERVAL_MS_PER_CLIENT);
    }
    return Doubles.constrainToRange(intervalMs, MIN_INTERVAL_MS, MAX_INTERVAL_MS);
  }

  private void tick() {
    if (awake.isEmpty()) {
      running = false;
      scene.near.restart(false);
      return;
    }
    long startNs = context.loop().nanoTime();
    double intervalMs = intervalMs();
    try {
      chooseEarly(startNs, intervalMs);
      serveUntil(startNs + TICK_MS * 1_000_000, intervalMs);
    } finally {
      long endNs = context.loop().nanoTime();
      metrics.ticks.record(startNs, endNs);
      // On overrun the interval stretches. The loop still does all other work between two ticks.
      context.loop().schedule(Math.max(0, TICK_MS - (endNs - startNs) / 1_000_000), this::tick);
    }
  }

  private void chooseEarly(long nowNs, double intervalMs) {
    boolean late = waitedMs(awake.first(), nowNs) > intervalMs * (1 + MAX_LATE_SHARE) + TICK_MS;
    double perS =
        awake.size() * (late ? EARLY_FLUSHES_PER_CLIENT_S_IF_LATE : EARLY_FLUSHES_PER_CLIENT_S);
    earlyAllowance =
        Math.min(perS * EARLY_BURST_S, earlyAllowance + perS * (nowNs - tickedNs) / 1e9);
    tickedNs = nowNs;
    scene.near.tellViewers(() -> earlyAllowance > 0);
    // It stays set until the allowance has had time to build up again.
    crowded = earlyAllowance <= (crowded ? perS * EARLY_BURST_S / 2 : 0);
    scene.near.restart(intervalMs > 2 * TICK_MS);
  }

  private void serveUntil(long endNs, double intervalMs) {
    long nowMs = context.clock().nowMs();
    long startNs = context.loop().nanoTime();
    // Each is served at most once in a tick, however short the interval.
    for (int left = awake.size(); left > 0 && !awake.isEmpty(); left--) {
      boolean isEarly = !early.isEmpty();
      Recipient recipient = isEarly ? early.removeFirst() : awake.first();
      double waitedMs = waitedMs(recipient, startNs);
      long nowNs = context.loop().nanoTime();
      if (!isEarly) {
        if (waitedMs + TICK_MS / 2.0 < intervalMs) {
          return;
        }
        metrics.flushIntervalMs = waitedMs;
      }
      recipient.servedNs = nowNs;
      awake.addAndMoveToLast(recipient);
      if (!serve(recipient, nowMs, intervalMs) && !isEarly && recipient.viewer.trySleep()) {
        awake.remove(recipient);
      }
      if (nowNs - endNs >= 0) {
        return;
      }
    }
  }

  private static double waitedMs(Recipient recipient, long nowNs) {
    return (nowNs - recipient.servedNs) / 1e6;
  }

  /** Returns false if the client has had everything, and there was nothing new. */
  private boolean serve(Recipient recipient, long nowMs, double intervalMs) {
    long backlogBytes = recipient.link.backlogBytes();
    if (backlogBytes == 0) {
      recipient.caughtUpMs = nowMs;
      return flush(
          recipient, writer.perceive(recipient.viewer, nowMs, SCAN_INTERVALS * intervalMs), nowMs);
    }
    if (backlogBytes > limits.maxBacklogBytes || nowMs - recipient.caughtUpMs > slowTimeoutMs) {
      recipient.connection.dismiss(Reason.SLOW_READER, "the client did not read what it was sent");
    } else {
      // Motion can wait, and will be fresher for it. Chat cannot be made up later.
      metrics.skippedFlushes.increment();
      flush(recipient, Unpooled.EMPTY_BUFFER, nowMs);
    }
    return true;
  }

  private boolean flush(Recipient recipient, ByteBuf view, long nowMs) {
    writer.hear(recipient.viewer, nowMs);
    int bytes = view.readableBytes() + scene.chat.selectedBytes();
    if (bytes == 0) {
      return false;
    }
    Link link = recipient.link;
    ByteBuf frames =
        (bytes <= SPARE_BYTES ? spareBuffer(link) : link.newBuffer(bytes)).writeBytes(view);
    scene.chat.writeSelected(frames);
    metrics.sent.countPackets(bytes, link.transport().headerBytes());
    link.send(frames);
    return true;
  }

  /** A socket usually takes a flush at once, and then its buffer can serve the next. */
  private ByteBuf spareBuffer(Link link) {
    if (spare == null || spare.refCnt() > 1) {
      ReferenceCountUtil.release(spare);
      spare = link.newBuffer(SPARE_BYTES);
    }
    return spare.clear().retain();
  }
}
