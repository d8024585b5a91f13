package multiverse.edge.transport;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.handler.codec.quic.QuicTokenHandler;
import java.net.InetSocketAddress;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.function.BooleanSupplier;
import multiverse.platform.role.NamedCounters;
import multiverse.time.Clock;

/**
 * Makes a QUIC client prove its address before anything is kept for it, as TCP's handshake does. A
 * token is its expiry, a signature, and the first connection id, which Netty wants at the end.
 */
final class RetryTokens implements QuicTokenHandler {
  static final long LIFE_MS = 30_000;

  private static final int SIGNATURE_BYTES = 32;
  private static final int ID_OFFSET = Long.BYTES + SIGNATURE_BYTES;
  private static final int MAX_ID_BYTES = 20;

  private final HashFunction signer;
  private final Clock clock;
  private final BooleanSupplier hasRoom;
  private final NamedCounters failures;

  RetryTokens(Clock clock, BooleanSupplier hasRoom, NamedCounters failures) {
    byte[] key = new byte[SIGNATURE_BYTES];
    new SecureRandom().nextBytes(key);
    signer = Hashing.hmacSha256(key);
    this.clock = clock;
    this.hasRoom = hasRoom;
    this.failures = failures;
  }

  @Override
  public boolean writeToken(ByteBuf out, ByteBuf connectionId, InetSocketAddress client) {
    long expiryMs = clock.nowMs() + LIFE_MS;
    byte[] id = ByteBufUtil.getBytes(connectionId);
    out.writeLong(expiryMs).writeBytes(sign(expiryMs, id, client)).writeBytes(id);
    return true;
  }

  @Override
  public int validateToken(ByteBuf token, InetSocketAddress client) {
    if (!isGenuine(token.slice(), client)) {
      failures.add("quic_bad_token");
      return -1;
    }
    if (!hasRoom.getAsBoolean()) {
      failures.add("quic_overload");
      return -1;
    }
    return ID_OFFSET;
  }

  @Override
  public int maxTokenLength() {
    return ID_OFFSET + MAX_ID_BYTES;
  }

  private boolean isGenuine(ByteBuf token, InetSocketAddress client) {
    if (token.readableBytes() < ID_OFFSET) {
      return false;
    }
    long expiryMs = token.readLong();
    byte[] signature = ByteBufUtil.getBytes(token.readSlice(SIGNATURE_BYTES));
    return clock.nowMs() <= expiryMs
        && MessageDigest.isEqual(signature, sign(expiryMs, ByteBufUtil.getBytes(token), client));
  }

  private byte[] sign(long expiryMs, byte[] id, InetSocketAddress client) {
    return signer
        .newHasher()
        .putLong(expiryMs)
        .putInt(client.getPort())
        .putInt(id.length)
        .putBytes(id)
        .putBytes(client.getAddress().getAddress())
        .hash()
        .asBytes();
  }
}
