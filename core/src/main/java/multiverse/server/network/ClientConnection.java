package multiverse.server.network;

/** A bot's link to its proxy. */
@FunctionalInterface
public interface ClientConnection {
  /** Sends chat (3), a command (13), a motion (79) or an extension message (83). */
  void send(MVByteBuffer message);
}
