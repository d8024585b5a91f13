package multiverse.edge.transport;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.net.InetSocketAddress;
import java.util.Map;
import multiverse.platform.role.NamedCounters;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RetryTokensTest {
  private static final InetSocketAddress CLIENT = new InetSocketAddress("127.0.0.1", 4000);

  private final ByteBuf id = Unpooled.copyLong(0x0102030405060708L);
  private final ByteBuf token = Unpooled.buffer();
  private final NamedCounters failures = new NamedCounters();
  private long nowMs;
  private boolean hasRoom = true;
  private final RetryTokens tokens = new RetryTokens(() -> nowMs, () -> hasRoom, failures);

  @BeforeEach
  void issue() {
    tokens.writeToken(token, id, CLIENT);
  }

  @Test
  void aTokenGivesBackItsConnectionIdUntilItExpires() {
    nowMs = RetryTokens.LIFE_MS;
    assertThat(token.slice().skipBytes(tokens.validateToken(token, CLIENT))).isEqualTo(id);
    nowMs++;
    assertThat(tokens.validateToken(token, CLIENT)).isNegative();
  }

  @Test
  void itIsNoGoodChangedOrFromAnotherAddress() {
    for (int i = 0; i < token.readableBytes(); i++) {
      assertThat(tokens.validateToken(token.copy().setByte(i, ~token.getByte(i)), CLIENT))
          .isNegative();
      assertThat(tokens.validateToken(token.slice(0, i), CLIENT)).isNegative();
    }
    assertThat(tokens.validateToken(token, new InetSocketAddress("127.0.0.2", 4000))).isNegative();
    assertThat(failures.snapshot()).containsOnlyKeys("quic_bad_token");
  }

  @Test
  void aFullPortKeepsNothingEvenForAGoodToken() {
    hasRoom = false;
    assertThat(tokens.validateToken(token, CLIENT)).isNegative();
    assertThat(failures.snapshot()).isEqualTo(Map.of("quic_overload", 1L));
  }
}
