package multiverse.simpleclient.bot;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.MessageLite;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import multiverse.protocol.Extension;
import multiverse.protocol.PropertyChange;
import multiverse.wire.Data;
import org.junit.jupiter.api.Test;

class SubjectsTest {
  private static final long OID = 1L << 40;
  private static final Extension EVENT =
      Extension.newBuilder()
          .setType("hit")
          .putFields("text", Data.encode("long ".repeat(50)))
          .putFields("damage", Data.encode(1))
          .setSubject(OID)
          .build();

  private static ByteBuf payload(MessageLite message) {
    return Unpooled.buffer().writeByte(0).writeBytes(message.toByteArray()).skipBytes(1);
  }

  @Test
  void anEventAndAChangeNameTheirEntity() {
    assertThat(Subjects.ofEvent(payload(EVENT))).isEqualTo(OID);
    PropertyChange.Builder change = PropertyChange.newBuilder().putValues("hp", Data.encode(3));
    assertThat(Subjects.ofPropertyChange(payload(change.build()))).isZero();
    assertThat(Subjects.ofPropertyChange(payload(change.setOid(OID).build()))).isEqualTo(OID);
  }

  @Test
  void anAnswerOrAMessageForOneClientIsNeverSkipped() {
    assertThat(Subjects.ofEvent(payload(EVENT.toBuilder().setId(1).build()))).isZero();
    assertThat(Subjects.ofEvent(payload(EVENT.toBuilder().setError("no").build()))).isZero();
    assertThat(Subjects.ofEvent(payload(EVENT.toBuilder().clearSubject().build()))).isZero();
  }

  @Test
  void aFrameThatIsCutShortIsLeftToTheParser() {
    ByteBuf whole = payload(EVENT);
    for (int length = 0; length < whole.readableBytes(); length++) {
      assertThat(Subjects.ofEvent(whole.slice(1, length))).isZero();
    }
  }
}
