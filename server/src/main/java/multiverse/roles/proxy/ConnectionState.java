package multiverse.roles.proxy;

import com.google.protobuf.MessageLite;
import multiverse.geometry.Point;
import multiverse.protocol.Reason;

/** What a connection is at present: a handshake, a player or a spectator. */
interface ConnectionState {
  /** Returns false for a message that has no place in this state. */
  boolean handle(MessageLite message);

  /** False until the client has been let in. */
  boolean isAdmitted();

  /** The instance that the client looks at. */
  default long instance() {
    return 0;
  }

  /** Where it looks from, once it has been let in. */
  default Point positionAt(long nowMs) {
    return Point.ORIGIN;
  }

  /** The connection is over. Called once, on the last state. */
  void onEnd(Reason reason);
}
