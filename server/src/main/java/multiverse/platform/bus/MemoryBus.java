package multiverse.platform.bus;

import com.google.protobuf.MessageLite;

/** The bus of a world in one process. Messages are immutable, so they are passed as they are. */
public final class MemoryBus extends Broker {
  @Override
  void carry(String subject, MessageLite message) {
    deliver(subject, message);
  }

  @Override
  public boolean isConnected() {
    return true;
  }
}
