package multiverse.simpleclient;

import com.google.protobuf.MessageLite;
import java.util.Objects;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import multiverse.geometry.Motion;
import multiverse.protocol.Chat;
import multiverse.protocol.Command;
import multiverse.protocol.Extension;
import multiverse.protocol.Move;
import multiverse.server.math.MVVector;
import multiverse.server.math.Quaternion;
import multiverse.server.network.ClassicMessages;
import multiverse.server.network.ClientConnection;
import multiverse.server.network.MVByteBuffer;
import multiverse.simpleclient.bot.Bot;
import org.jspecify.annotations.Nullable;

/**
 * One bot as Multiverse's scripts know it, in millimetres. Jython shows each getter as a field, as
 * in {@code client.charOid}. It is also the main class of {@code bin/simpleclient.sh}.
 */
public final class SimpleClient {
  private static final ThreadLocal<SimpleClient> INSTANTIATING = new ThreadLocal<>();

  /** For scripts whose own threads set the motion. */
  public final Lock userLock = new ReentrantLock();

  final ScriptedLoad load;
  @Nullable PlayerClient player;

  private final Bot bot;
  private @Nullable MessageDispatcher dispatcher;
  private volatile @Nullable Motion unsent;

  SimpleClient(Bot bot, ScriptedLoad load) {
    this.bot = bot;
    this.load = load;
  }

  public static void main(String[] arguments) {
    new BotCommand(BotCommand.Kind.SIMPLECLIENT).runAndExit(arguments);
  }

  /** The client whose script is running. */
  public static SimpleClient getInstantiatingSimpleClient() {
    SimpleClient client = INSTANTIATING.get();
    if (client == null) {
      throw new IllegalStateException(
          "there is a SimpleClient only while a script given with -s starts");
    }
    return client;
  }

  public synchronized MessageDispatcher getDispatcher() {
    if (dispatcher == null) {
      dispatcher = new MessageDispatcher(bot, getProxyCon());
    }
    return dispatcher;
  }

  public ClientConnection getProxyCon() {
    return message -> bot.loop().execute(sending(message));
  }

  /** The same bot in metres, with its view and its timed actions. */
  public Bot getBot() {
    return bot;
  }

  /** Null unless a script has made one. */
  public @Nullable PlayerClient getPlayerClient() {
    return player;
  }

  public long getAccountID() {
    return bot.account().id();
  }

  public String getCharName() {
    return bot.oid() == 0 ? bot.account().characterName() : bot.name();
  }

  public long getCharOid() {
    return bot.oid();
  }

  public String getExtraArgs() {
    return load.options.extraArguments();
  }

  public multiverse.server.math.Point getLoc() {
    return multiverse.server.math.Point.of(now());
  }

  public void setLoc(multiverse.server.math.Point loc) {
    unsent = ClassicMessages.motion(loc, getDir(), getOrientation(), bot.motionTimeMs());
  }

  public MVVector getDir() {
    return MVVector.velocityOf(now());
  }

  public void setDir(MVVector dir) {
    unsent = ClassicMessages.motion(getLoc(), dir, getOrientation(), bot.motionTimeMs());
  }

  public Quaternion getOrientation() {
    return Quaternion.ofYaw(now().yawRadians());
  }

  public void setOrientation(Quaternion orientation) {
    unsent = ClassicMessages.motion(getLoc(), getDir(), orientation, bot.motionTimeMs());
  }

  public boolean getLocDirty() {
    return unsent != null;
  }

  /** True sends the position, direction and orientation that were set. */
  public void setLocDirty(boolean dirty) {
    if (dirty) {
      bot.move(now());
      unsent = null;
    }
  }

  /** The position now. The getters always give that, so scripts need not call this first. */
  public multiverse.server.math.Point interpolateNow() {
    return getLoc();
  }

  /** Throws ScriptException. */
  void runScripts() {
    INSTANTIATING.set(this);
    try {
      load.runScripts();
    } finally {
      INSTANTIATING.remove();
    }
  }

  synchronized boolean exitsOnLogin() {
    return LoginResponseHandler.EXIT_ON_MSG
        && dispatcher != null
        && dispatcher.hasHandler(LoginResponseHandler.class);
  }

  private Motion now() {
    return Objects.requireNonNullElse(unsent, bot.motion()).restartedAt(bot.motionTimeMs());
  }

  /** The message is read at once, so that a bad one fails at the script's line. */
  private Runnable sending(MVByteBuffer message) {
    message.rewind().getLong();
    Consumer<Bot> action = actionFor(ClassicMessages.read(message.getInt(), message));
    return () -> action.accept(bot);
  }

  private static Consumer<Bot> actionFor(MessageLite message) {
    if (message instanceof Chat chat) {
      return sender -> sender.say(chat.getText());
    } else if (message instanceof Command command) {
      return sender -> sender.command(command.getText());
    } else if (message instanceof Move move) {
      return sender ->
          sender.move(Motion.fromWire(move.getMotion()).withStart(sender.motionTimeMs()));
    }
    return sender -> sender.send((Extension) message);
  }
}
