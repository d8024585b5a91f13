package multiverse.roles.proxy;

import com.google.common.primitives.Doubles;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import it.unimi.dsi.fastutil.objects.ObjectLinkedOpenHashSet;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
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
import multiverse.wire.Frames;
import multiverse.wire.MessageType;

/**
 * Sends each client its view and chat in one write per flush. Clients are served in slices, in
 * turn, so that reading goes on between them.
 */
final class Flusher {
  private static final int MAX_SLICES = 8;

  /**
   * Each slice costs a round of the scene, so another is opened only when the rest are this full.
   */
  private static final int SLICE_CLIENTS = 250;

  private static final double MIN_INTERVAL_MS = 10;

  /** While there are cores to spare, this and a collector's pause stay under a quarter second. */
  private static final double MAX_INTERVAL_MS = 175;

  /** A write costs the same whatever its size, so the interval grows with the root of the load. */
  private static final double INTERVAL_MS_PER_ROOT_CLIENT = 2;

  /** On overrun the interval stretches, leaving this share of a slice's time for other work. */
  private static final double MIN_PAUSE_SHARE = 0.3;

  /** A client's place in the order of service. */
  static final class Recipient {
    final Viewer viewer;
    private final Connection connection;
    private final Link link;
    private final Slice slice;
    private long caughtUpMs;

    private Recipient(Connection connection, Viewer viewer, Slice slice, long nowMs) {
      this.connection = connection;
      link = connection.client.link();
      this.viewer = viewer;
      this.slice = slice;
      caughtUpMs = nowMs;
    }
  }

  private static final class Slice {
    final Set<Recipient> recipients = new ObjectLinkedOpenHashSet<>();
    long round;
    long servedNs;
  }

  private final RoleContext context;
  private final Scene scene;
  private final ViewWriter writer;
  private final ProxyLimits limits;
  private final IntSupplier proxyUsers;
  private final ShardMetrics metrics;
  private final int bytesPerS;
  private final long slowTimeoutMs;
  private final ArrayDeque<Slice> turns = new ArrayDeque<>();

  private boolean running;

  /** When the next slice is due, by the loop's clock. */
  private long dueNs;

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
    writer = new ViewWriter(scene, context.settings().get(RoleSettings.PERCEIVER_RANGE_M));
    bytesPerS = context.settings().get(RoleSettings.CLIENT_BYTES_PER_S);
    slowTimeoutMs = context.settings().get(RoleSettings.SLOW_READER_TIMEOUT_MS);
  }

  Recipient addRecipient(Connection connection, Placement placement) {
    long nowMs = context.clock().nowMs();
    Slice slice =
        turns.stream()
            .min(Comparator.comparingInt(candidate -> candidate.recipients.size()))
            .orElse(null);
    if (slice == null || (slice.recipients.size() >= SLICE_CLIENTS && turns.size() < MAX_SLICES)) {
      slice = new Slice();
      slice.servedNs = context.loop().nanoTime();
      turns.add(slice);
    }
    Recipient recipient =
        new Recipient(connection, new Viewer(scene, placement, bytesPerS, nowMs), slice, nowMs);
    slice.recipients.add(recipient);
    writer.watchAround(recipient.viewer, nowMs);
    if (!running) {
      running = true;
      dueNs = context.loop().nanoTime();
      context.loop().execute(this::serveNextSlice);
    }
    return recipient;
  }

  void removeRecipient(Recipient recipient) {
    recipient.viewer.close();
    recipient.slice.recipients.remove(recipient);
    if (recipient.slice.recipients.isEmpty()) {
      turns.remove(recipient.slice);
    }
  }

  List<Viewer> viewers() {
    return turns.stream()
        .flatMap(slice -> slice.recipients.stream())
        .map(recipient -> recipient.viewer)
        .toList();
  }

  private void serveNextSlice() {
    Slice slice = turns.poll();
    if (slice == null) {
      running = false;
      return;
    }
    turns.add(slice);
    long startNs = context.loop().nanoTime();
    try {
      serve(slice);
    } finally {
      long endNs = context.loop().nanoTime();
      metrics.ticks.record(startNs, endNs);
      metrics.flushIntervalMs = (startNs - slice.servedNs) / 1e6;
      slice.servedNs = startNs;
      double intervalMs =
          Doubles.constrainToRange(
              INTERVAL_MS_PER_ROOT_CLIENT * Math.sqrt(proxyUsers.getAsInt()),
              MIN_INTERVAL_MS,
              MAX_INTERVAL_MS);
      long stepNs = (long) (intervalMs * 1e6 / Math.max(1, turns.size()));
      // A slice that ran late is made up for by the next, as far as the pause allows.
      long pauseNs = Math.max(dueNs + stepNs - endNs, (long) ((endNs - startNs) * MIN_PAUSE_SHARE));
      dueNs = Math.max(dueNs + stepNs - endNs, pauseNs - stepNs) + endNs;
      context.loop().schedule(Math.round(pauseNs / 1e6), this::serveNextSlice);
    }
  }

  private void serve(Slice slice) {
    long nowMs = context.clock().nowMs();
    slice.round = scene.startRound(nowMs, slice.round);
    List<Recipient> tooSlow = new ArrayList<>();
    for (Recipient recipient : slice.recipients) {
      long backlogBytes = recipient.link.backlogBytes();
      if (backlogBytes == 0) {
        recipient.caughtUpMs = nowMs;
        scene.properties.select(recipient.viewer);
        flush(recipient, writer.perceive(recipient.viewer, nowMs), nowMs);
      } else if (backlogBytes > limits.maxBacklogBytes
          || nowMs - recipient.caughtUpMs > slowTimeoutMs) {
        tooSlow.add(recipient);
      } else {
        // Motion can wait, and will be fresher for it. Chat cannot be made up later.
        metrics.skippedFlushes.increment();
        flush(recipient, Unpooled.EMPTY_BUFFER, nowMs);
      }
    }
    tooSlow.forEach(
        recipient ->
            recipient.connection.dismiss(
                Reason.SLOW_READER, "the client did not read what it was sent"));
  }

  private void flush(Recipient recipient, ByteBuf records, long nowMs) {
    int lines = writer.hear(recipient.viewer, nowMs);
    if (lines == 0 && !records.isReadable() && scene.properties.selectedBytes() == 0) {
      return;
    }
    Link link = recipient.link;
    ByteBuf frames =
        link.newBuffer(
            Frames.MAX_HEADER_BYTES
                + records.readableBytes()
                + scene.chat.selectedBytes()
                + scene.properties.selectedBytes());
    if (scene.properties.selectedBytes() > 0) {
      // They go first, since their entities may leave in this frame.
      metrics.sent.count(
          MessageType.PROPERTY_CHANGE,
          scene.properties.selectedCount(),
          scene.properties.selectedBytes());
      scene.properties.writeSelected(frames);
    }
    if (records.isReadable()) {
      int start = frames.writerIndex();
      Frames.writeHeader(frames, MessageType.PERCEPTION, records.readableBytes());
      frames.writeBytes(records);
      metrics.sent.count(MessageType.PERCEPTION, 1, frames.writerIndex() - start);
    }
    if (lines > 0) {
      metrics.sent.count(MessageType.CHAT, lines, scene.chat.selectedBytes());
      scene.chat.writeSelected(frames);
    }
    metrics.sent.countPackets(frames.readableBytes(), link.transport().headerBytes());
    link.send(frames);
  }
}
