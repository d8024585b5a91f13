package multiverse.simpleclient.bot;

import com.google.protobuf.MessageLite;
import multiverse.protocol.Authenticate;
import multiverse.protocol.Register;
import multiverse.wire.Frames;

/** A password account. With {@code registers}, the bot creates it if it does not exist. */
public record Credentials(String username, String password, boolean registers) {
  public Credentials(String username, String password) {
    this(username, password, false);
  }

  /** What to send to the master for a token. */
  MessageLite request(String worldId) {
    return registers
        ? Register.newBuilder()
            .setProtocolVersion(Frames.PROTOCOL_VERSION)
            .setUsername(username)
            .setPassword(password)
            .setWorldId(worldId)
            .build()
        : Authenticate.newBuilder()
            .setProtocolVersion(Frames.PROTOCOL_VERSION)
            .setUsername(username)
            .setPassword(password)
            .setWorldId(worldId)
            .build();
  }

  @Override
  public String toString() {
    return username;
  }
}
