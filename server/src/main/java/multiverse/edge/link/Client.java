package multiverse.edge.link;

import com.google.protobuf.ByteString;
import com.google.protobuf.MessageLite;
import io.netty.buffer.ByteBuf;
import java.util.List;
import java.util.random.RandomGenerator;
import multiverse.platform.role.NamedCounters;
import multiverse.protocol.Challenge;
import multiverse.protocol.ChallengeRequest;
import multiverse.protocol.Goodbye;
import multiverse.protocol.Reason;
import multiverse.protocol.Refusal;
import multiverse.time.TokenBucket;
import multiverse.wire.Datagram;
import multiverse.wire.Frames;
import multiverse.wire.MessageType;
import multiverse.wire.Traffic;

/**
 * A link with the courtesies that every role owes it: counted frames, a rate limit and a reason for
 * closing.
 */
public final class Client {
  /** A client that was held up may send this many seconds' worth at once. */
  private static final int BURST_S = 5;

  /** A frame counts as one more message for each this many bytes, so the rate bounds bytes too. */
  private static final int BYTES_PER_MESSAGE = 256;

  /** More than a client that reads leaves unsent between two of its requests. */
  private static final int BEHIND_BYTES = 64 * 1024;

  private static final int NONCE_BYTES = 16;

  private final Link link;
  private final Traffic sent;
  private final Traffic received;
  private final NamedCounters disconnects;
  private final TokenBucket allowance;
  private boolean open = true;
  private ByteString nonce = ByteString.EMPTY;

  public Client(
      Link link,
      Traffic sent,
      Traffic received,
      NamedCounters disconnects,
      int messagesPerS,
      long nowMs) {
    this.link = link;
    this.sent = sent;
    this.received = received;
    this.disconnects = disconnects;
    allowance = new TokenBucket(messagesPerS, (double) messagesPerS * BURST_S, nowMs);
  }

  public Link link() {
    return link;
  }

  public boolean isOpen() {
    return open;
  }

  /** True for the one request for a challenge that a connection may make. */
  public boolean asksForChallenge(MessageLite message) {
    return message instanceof ChallengeRequest && nonce.isEmpty();
  }

  public Challenge newChallenge(RandomGenerator random) {
    byte[] bytes = new byte[NONCE_BYTES];
    random.nextBytes(bytes);
    nonce = ByteString.copyFrom(bytes);
    return Challenge.newBuilder().setNonce(nonce).build();
  }

  /** Empty until the client has been challenged. */
  public ByteString nonce() {
    return nonce;
  }

  /** Counts a message, and returns false if the client has gone over its rate. */
  public boolean isWithinRate(MessageLite message, int frameBytes, long nowMs) {
    received.count(MessageType.of(message), 1, frameBytes);
    received.countPackets(frameBytes, link.transport().headerBytes());
    int messages = 1 + frameBytes / BYTES_PER_MESSAGE;
    return allowance.tryTake(messages, nowMs);
  }

  /** Ask before giving a large answer: a client that never reads could pile them up. */
  public boolean isBehind() {
    return link.backlogBytes() > BEHIND_BYTES;
  }

  public void send(MessageLite message) {
    if (open) {
      ByteBuf frame = encode(List.of(message));
      if (Datagram.suits(message)) {
        link.sendUnreliably(frame);
      } else {
        link.send(frame);
      }
    }
  }

  /** Sends them in one write, except for those that may go as datagrams. */
  public void sendAll(List<MessageLite> messages) {
    if (Datagram.suitsAny(messages)) {
      messages.forEach(this::send);
    } else if (open) {
      link.send(encode(messages));
    }
  }

  /** Adds them to a write that the caller makes, and whose packets it counts. */
  public void encode(List<MessageLite> messages, ByteBuf frames) {
    for (MessageLite message : messages) {
      int start = frames.writerIndex();
      Frames.write(frames, message);
      sent.count(MessageType.of(message), 1, frames.writerIndex() - start);
    }
  }

  private ByteBuf encode(List<MessageLite> messages) {
    ByteBuf frames = link.newBuffer(Frames.maxBytes(messages));
    encode(messages, frames);
    sent.countPackets(frames.readableBytes(), link.transport().headerBytes());
    return frames;
  }

  public static Refusal refusal(Reason reason, String text) {
    return Refusal.newBuilder().setReason(reason).setText(text).build();
  }

  public void refuse(Reason reason, String text) {
    send(refusal(reason, text));
  }

  public void dismiss(Reason reason, String text) {
    send(Goodbye.newBuilder().setReason(reason).setText(text).build());
    close(reason);
  }

  /** Only the first reason is counted. */
  public void close(Reason reason) {
    if (open) {
      open = false;
      disconnects.add(reason);
      link.close();
    }
  }
}
