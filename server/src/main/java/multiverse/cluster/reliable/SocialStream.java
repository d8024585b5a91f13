package multiverse.cluster.reliable;

import java.util.List;
import multiverse.cluster.messages.SocialItem;
import multiverse.cluster.messages.SocialPacket;
import multiverse.cluster.messages.Topics;
import multiverse.platform.bus.Topic;
import multiverse.platform.role.RoleContext;
import multiverse.platform.role.Ticker;

/**
 * One end of a stream between a proxy shard and a social role. Over a bus that loses messages, each
 * item arrives once and in order. Items leave at the end of the loop's turn, and wait for no tick.
 */
public final class SocialStream {
  /** How often {@link #tick} is to be called, while the stream asks for that. */
  public static final long TICK_MS = 100;

  private static final int TICKS_BEFORE_RESEND = 3;
  private static final int PACKET_BYTES = 128 * 1024;
  private static final int WINDOW_BYTES = 2 * 1024 * 1024;
  private static final int MAX_BACKLOG_BYTES = 64 * 1024 * 1024;

  private final RoleContext context;
  private final Ticker ticker;
  private final Topic<SocialPacket> peer;
  private final SocialPacket heading;
  private final SendWindow<SocialItem> window =
      new SendWindow<>(WINDOW_BYTES, SocialItem::getSerializedSize);
  private long received;
  private long gapReportedAt = -1;
  private long backlogBytes;
  private int quietTicks;
  private boolean owesAcknowledgement;
  private boolean flushing;
  private boolean closed;

  public SocialStream(
      RoleContext context,
      Ticker ticker,
      String address,
      String member,
      String peerAddress,
      long generation) {
    this.context = context;
    this.ticker = ticker;
    peer = Topics.social(peerAddress);
    heading =
        SocialPacket.newBuilder()
            .setSender(address)
            .setMember(member)
            .setGeneration(generation)
            .build();
  }

  public long generation() {
    return heading.getGeneration();
  }

  /** True if the other end is so far behind that the stream should be given up. */
  public boolean isOverfull() {
    return backlogBytes > MAX_BACKLOG_BYTES;
  }

  public boolean isDelivered() {
    return window.size() == 0;
  }

  public void send(SocialItem item) {
    if (closed) {
      return;
    }
    window.add(item);
    ticker.request();
    backlogBytes += item.getSerializedSize();
    if (!flushing) {
      flushing = true;
      context.loop().execute(this::flush);
    }
  }

  /** Returns the items that are new. */
  public List<SocialItem> receive(SocialPacket packet) {
    if (window.acknowledge(
        packet.getReceived(), item -> backlogBytes -= item.getSerializedSize())) {
      quietTicks = 0;
    }
    if (packet.getGap()) {
      rewind();
    }
    if (!flushing) {
      flush();
    }
    if (packet.getItemsCount() == 0) {
      return List.of();
    }
    owesAcknowledgement = true;
    ticker.request();
    if (packet.getOffset() > received) {
      if (gapReportedAt != received) {
        gapReportedAt = received;
        publish(heading.toBuilder().setGap(true));
      }
      return List.of();
    }
    int known = (int) Math.min(received - packet.getOffset(), packet.getItemsCount());
    received += packet.getItemsCount() - known;
    return packet.getItemsList().subList(known, packet.getItemsCount());
  }

  /** Returns true if it had to send something again. */
  public boolean tick() {
    boolean overdue = !isDelivered() && ++quietTicks > TICKS_BEFORE_RESEND;
    if (overdue) {
      rewind();
      flush();
    }
    if (owesAcknowledgement) {
      publish(heading.toBuilder());
    }
    if (!isDelivered()) {
      ticker.request();
    }
    return overdue;
  }

  /** Drops what was not delivered, and tells the other end. */
  public void close() {
    closed = true;
    window.clear();
    publish(heading.toBuilder().setClosed(true));
  }

  private void rewind() {
    window.rewind();
    quietTicks = 0;
  }

  private void flush() {
    flushing = false;
    while (window.canSend()) {
      SocialPacket.Builder packet = heading.toBuilder().setOffset(window.lastSent());
      for (int bytes = 0; bytes < PACKET_BYTES && window.canSend(); ) {
        SocialItem item = window.next();
        bytes += item.getSerializedSize();
        packet.addItems(item);
      }
      publish(packet);
    }
  }

  private void publish(SocialPacket.Builder packet) {
    owesAcknowledgement = false;
    context.bus().publish(peer, packet.setReceived(received).build());
  }
}
