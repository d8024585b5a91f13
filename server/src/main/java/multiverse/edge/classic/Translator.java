package multiverse.edge.classic;

import com.google.protobuf.MessageLite;
import io.netty.buffer.ByteBuf;
import java.util.Optional;
import multiverse.server.network.MVByteBuffer;
import multiverse.wire.MessageType;

/** One connection's two protocols. It belongs to the connection's event loop. */
interface Translator {
  /** The native message for a classic frame. Throws IllegalArgumentException for a bad one. */
  MessageLite fromClient(MVByteBuffer frame);

  /** Puts the classic frames for a native one, if there are any, in the outbox. */
  void fromServer(MessageType type, ByteBuf payload);

  /** What the client means by closing its socket. */
  default Optional<MessageLite> farewell() {
    return Optional.empty();
  }
}
