package multiverse.wire;

import com.google.protobuf.MessageLite;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.DefaultByteBufHolder;
import java.util.List;
import multiverse.protocol.Extension;

/** One whole frame that travels beside a connection's stream, and so may be lost or overtaken. */
public final class Datagram extends DefaultByteBufHolder {
  public Datagram(ByteBuf frame) {
    super(frame);
  }

  /** True if the sender has said that the message may be lost. */
  public static boolean suits(MessageLite message) {
    return message instanceof Extension extension && extension.getUnreliable();
  }

  public static boolean suitsAny(List<MessageLite> messages) {
    for (MessageLite message : messages) {
      if (suits(message)) {
        return true;
      }
    }
    return false;
  }
}
