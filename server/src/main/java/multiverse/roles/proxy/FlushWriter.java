package multiverse.roles.proxy;

import com.google.protobuf.MessageLite;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.util.ReferenceCountUtil;
import java.util.List;
import multiverse.edge.link.Link;
import multiverse.platform.role.RoleSettings;
import multiverse.protocol.Reason;
import multiverse.roles.proxy.limits.ProxyLimits;
import multiverse.roles.proxy.view.Scene;
import multiverse.roles.proxy.view.ViewWriter;
import multiverse.roles.proxy.view.Viewer;
import multiverse.settings.Settings;
import multiverse.wire.Frames;
import org.jspecify.annotations.Nullable;

/** Makes one client's flush: its own messages, its view and its chat, in one write. */
final class FlushWriter {
  private static final int SPARE_BYTES = 2048;

  /** Where a client's flushes go. */
  static class Target {
    final Connection connection;
    final Link link;

    /** When its socket was last known to have taken everything. */
    long caughtUpMs;

    Target(Connection connection) {
      this.connection = connection;
      link = connection.client.link();
    }
  }

  final ViewWriter views;

  private final Scene scene;
  private final ProxyLimits limits;
  private final ShardMetrics metrics;
  private final long slowTimeoutMs;
  private @Nullable ByteBuf spare;

  FlushWriter(Settings settings, Scene scene, ProxyLimits limits, ShardMetrics metrics) {
    this.scene = scene;
    this.limits = limits;
    this.metrics = metrics;
    views =
        new ViewWriter(scene, settings.get(RoleSettings.PERCEIVER_RANGE_M), metrics.sent::count);
    slowTimeoutMs = settings.get(RoleSettings.SLOW_READER_TIMEOUT_MS);
  }

  /** Returns false if the client has had everything, and there was nothing new. */
  boolean serve(
      Target target, Viewer viewer, List<MessageLite> messages, long nowMs, double scanIntervalMs) {
    long backlogBytes = target.link.backlogBytes();
    if (backlogBytes == 0) {
      target.caughtUpMs = nowMs;
      return flush(target, viewer, messages, views.perceive(viewer, nowMs, scanIntervalMs), nowMs);
    }
    if (backlogBytes > limits.maxBacklogBytes || nowMs - target.caughtUpMs > slowTimeoutMs) {
      target.connection.dismiss(Reason.SLOW_READER, "the client did not read what it was sent");
    } else {
      // Motion can wait, and will be fresher for it. Chat cannot be made up later.
      metrics.skippedFlushes.increment();
      flush(target, viewer, messages, Unpooled.EMPTY_BUFFER, nowMs);
    }
    return true;
  }

  private boolean flush(
      Target target, Viewer viewer, List<MessageLite> messages, ByteBuf view, long nowMs) {
    views.hear(viewer, nowMs);
    int maxBytes = Frames.maxBytes(messages) + view.readableBytes() + scene.chat.selectedBytes();
    if (maxBytes == 0) {
      return false;
    }
    Link link = target.link;
    ByteBuf frames = maxBytes <= SPARE_BYTES ? spareBuffer(link) : link.newBuffer(maxBytes);
    if (!messages.isEmpty()) {
      target.connection.client.encode(messages, frames);
    }
    scene.chat.writeSelected(frames.writeBytes(view));
    metrics.sent.countPackets(frames.readableBytes(), link.transport().headerBytes());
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
