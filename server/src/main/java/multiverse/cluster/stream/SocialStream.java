package multiverse.cluster.stream;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import multiverse.cluster.messages.SocialItem;
import multiverse.cluster.messages.SocialPacket;
import multiverse.cluster.messages.Topics;
import multiverse.platform.bus.Topic;
import multiverse.platform.role.RoleContext;

/**
 * One end of a stream between a proxy shard and a social role. Over a bus that loses messages, each
 * item arrives once and in order. Items leave at the end of the loop's turn, and wait for no tick.
 */
public final class SocialStream {
  /** How often {@link #tick} is to be called. */
  public static final long TICK_MS = 100;

  private static final int TICKS_BEFORE_RESEND = 3;
  private static final int PACKET_BYTES = 128 * 1024;
  private static final int WINDOW_BYTES = 2 * 1024 * 1024;
  private static final int MAX_BACKLOG_BYTES = 64 * 1024 * 1024;

  private final RoleContext context;
  private final Topic<SocialPacket> peer;
  private final SocialPacket heading;
  private final Deque<SocialItem> unacknowledged = new ArrayDeque<>();
  private final Deque<SocialItem> unsent = new ArrayDeque<>();
  private long acknowledged;
  private long received;
  private long gapReportedAt = -1;
  private long backlogBytes;
  private long inFlightBytes;
  private int quietTicks;
  private boolean owesAcknowledgement;
  private boolean flushing;
  private boolean closed;

  public SocialStream(
      RoleContext context, String address, String member, String peerAddress, long generation) {
    this.context = context;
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
    return unsent.isEmpty() && unacknowledged.isEmpty();
  }

  public void send(SocialItem item) {
    if (closed) {
      return;
    }
    unsent.add(item);
    backlogBytes += item.getSerializedSize();
    if (!flushing) {
      flushing = true;
      context.loop().execute(this::flush);
    }
  }

  /** Returns the items that are new. */
  public List<SocialItem> receive(SocialPacket packet) {
    for (; acknowledged < packet.getReceived(); acknowledged++) {
      int bytes = (unacknowledged.isEmpty() ? unsent : unacknowledged).remove().getSerializedSize();
      backlogBytes -= bytes;
      inFlightBytes = Math.max(0, inFlightBytes - bytes);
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
    boolean overdue = !unacknowledged.isEmpty() && ++quietTicks > TICKS_BEFORE_RESEND;
    if (overdue) {
      rewind();
      flush();
    }
    if (owesAcknowledgement) {
      publish(heading.toBuilder());
    }
    return overdue;
  }

  /** Drops what was not delivered, and tells the other end. */
  public void close() {
    closed = true;
    unsent.clear();
    unacknowledged.clear();
    publish(heading.toBuilder().setClosed(true));
  }

  private void rewind() {
    while (!unacknowledged.isEmpty()) {
      unsent.addFirst(unacknowledged.removeLast());
    }
    inFlightBytes = 0;
    quietTicks = 0;
  }

  private void flush() {
    flushing = false;
    while (!unsent.isEmpty() && inFlightBytes < WINDOW_BYTES) {
      SocialPacket.Builder packet =
          heading.toBuilder().setOffset(acknowledged + unacknowledged.size());
      long fullAtBytes = inFlightBytes + PACKET_BYTES;
      while (!unsent.isEmpty() && inFlightBytes < fullAtBytes) {
        SocialItem item = unsent.remove();
        inFlightBytes += item.getSerializedSize();
        unacknowledged.add(item);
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
