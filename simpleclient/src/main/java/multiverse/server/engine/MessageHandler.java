package multiverse.server.engine;

import multiverse.server.network.ClientConnection;
import multiverse.server.network.MVByteBuffer;
import org.jspecify.annotations.Nullable;

/** A script's handler for one type of message. */
@FunctionalInterface
public interface MessageHandler {
  default String getName() {
    return getClass().getSimpleName();
  }

  /** The buffer starts at the OID and the type. The result is ignored. */
  @Nullable Object handleMessage(ClientConnection connection, MVByteBuffer message);
}
