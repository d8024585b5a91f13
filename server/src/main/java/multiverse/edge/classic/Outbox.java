package multiverse.edge.classic;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import java.util.Objects;
import java.util.function.Consumer;
import multiverse.server.network.MVByteBuffer;
import org.jspecify.annotations.Nullable;

/** Gathers a connection's classic frames for its next write. */
final class Outbox {
  private final ByteBufAllocator allocator;
  private @Nullable ByteBuf waiting;

  Outbox(ByteBufAllocator allocator) {
    this.allocator = allocator;
  }

  void add(Consumer<MVByteBuffer> body) {
    if (waiting == null) {
      waiting = allocator.ioBuffer();
    }
    int start = waiting.writerIndex();
    body.accept(new MVByteBuffer(waiting).putInt(0));
    waiting.setInt(start, waiting.writerIndex() - start - Integer.BYTES);
  }

  /** A frame of the proxy's connection, which begins with an OID and a type. */
  void add(long oid, int type, Consumer<MVByteBuffer> body) {
    add(frame -> body.accept(frame.putLong(oid).putInt(type)));
  }

  /** The caller must release what it takes. */
  ByteBuf take() {
    ByteBuf taken = Objects.requireNonNullElse(waiting, Unpooled.EMPTY_BUFFER);
    waiting = null;
    return taken;
  }
}
