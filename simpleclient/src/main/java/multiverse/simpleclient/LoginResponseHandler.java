package multiverse.simpleclient;

import multiverse.server.engine.MessageHandler;
import multiverse.server.network.ClientConnection;
import multiverse.server.network.MVByteBuffer;
import multiverse.server.util.Log;
import org.jspecify.annotations.Nullable;

/** A handler for message 81, which logs how the login went. */
public class LoginResponseHandler implements MessageHandler {
  /** A script sets this to have bots with this handler leave as soon as they are in. */
  @SuppressWarnings("NonFinalStaticField")
  public static volatile boolean EXIT_ON_MSG;

  @Override
  public String getName() {
    return "LoginResponseHandler";
  }

  @Override
  public @Nullable Object handleMessage(ClientConnection connection, MVByteBuffer message) {
    long oid = message.getLong();
    message.getInt();
    message.getLong();
    boolean accepted = message.getBoolean();
    Log.debug(accepted ? "logged in as OID " + oid : "login refused: " + message.getString());
    return null;
  }
}
