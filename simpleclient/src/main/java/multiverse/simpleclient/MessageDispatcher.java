package multiverse.simpleclient;

import com.google.protobuf.MessageLite;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import multiverse.geometry.Motion;
import multiverse.geometry.Route;
import multiverse.protocol.Chat;
import multiverse.protocol.CommandReply;
import multiverse.protocol.Correction;
import multiverse.protocol.Extension;
import multiverse.protocol.LoginResponse;
import multiverse.script.ScriptException;
import multiverse.server.engine.MessageHandler;
import multiverse.server.network.ClassicMessages;
import multiverse.server.network.ClientConnection;
import multiverse.server.network.MVByteBuffer;
import multiverse.simpleclient.bot.Bot;
import multiverse.simpleclient.bot.BotListener;
import multiverse.wire.PerceptionReader.Seen;
import org.python.core.PyException;

/** Hands a bot's messages to its script's handlers, on the bot's thread. */
public final class MessageDispatcher {
  private final Map<Integer, MessageHandler> handlers = new ConcurrentHashMap<>(2);
  private final Bot bot;
  private final ClientConnection connection;

  MessageDispatcher(Bot bot, ClientConnection connection) {
    this.bot = bot;
    this.connection = connection;
    bot.addListener(new Translator());
  }

  /** There is one handler for each type, and the last wins. Register before the bot logs in. */
  public void registerHandler(int type, MessageHandler handler) {
    handlers.put(
        type == ClassicMessages.OLD_LOGIN_RESPONSE ? ClassicMessages.LOGIN_RESPONSE : type,
        handler);
    if (ClassicMessages.PERCEIVED.contains(type)) {
      bot.setBytesOnly(false);
    }
  }

  boolean hasHandler(Class<? extends MessageHandler> kind) {
    return handlers.values().stream().anyMatch(kind::isInstance);
  }

  /** A message is put in the classic layout only if it has a handler. */
  private void dispatch(int type, long oid, Consumer<MVByteBuffer> fields) {
    MessageHandler handler = handlers.get(type);
    if (handler != null) {
      MVByteBuffer message = new MVByteBuffer().putLong(oid).putInt(type);
      fields.accept(message);
      try {
        handler.handleMessage(connection, message.flip());
      } catch (PyException e) {
        ScriptException failure = ScriptException.of(e);
        bot.loop().execute(() -> bot.fail(failure.reason(), failure.place()));
      }
    }
  }

  private final class Translator implements BotListener {
    @Override
    public void onMessage(MessageLite message) {
      if (message instanceof LoginResponse response) {
        dispatch(
            ClassicMessages.LOGIN_RESPONSE,
            response.getSelf().getOid(),
            out -> ClassicMessages.write(response, out));
      } else if (message instanceof Chat chat) {
        dispatch(
            ClassicMessages.CHAT,
            chat.getSender(),
            out -> out.putInt(chat.getChannel()).putString(chat.getText()));
      } else if (message instanceof CommandReply reply) {
        dispatch(ClassicMessages.CHAT, bot.oid(), out -> out.putInt(0).putString(reply.getText()));
      } else if (message instanceof Correction) {
        dispatch(
            ClassicMessages.MOTION, bot.oid(), out -> ClassicMessages.write(bot.motion(), out));
      } else if (message instanceof Extension extension) {
        dispatch(
            ClassicMessages.EXTENSION,
            extension.getSubject(),
            out -> ClassicMessages.write(extension, out));
      }
    }

    @Override
    public void onEnter(Seen entity) {
      dispatch(
          ClassicMessages.APPEAR,
          bot.oid(),
          out -> ClassicMessages.write(entity, bot.loop().nowMs(), out));
      if (entity.trajectory() instanceof Route) {
        onChange(entity);
      }
    }

    @Override
    public void onChange(Seen entity) {
      if (entity.trajectory() instanceof Route route) {
        dispatch(
            ClassicMessages.MOB_PATH,
            entity.oid(),
            out -> ClassicMessages.write(route.toWire(), out));
      } else if (entity.trajectory() instanceof Motion motion) {
        dispatch(ClassicMessages.MOTION, entity.oid(), out -> ClassicMessages.write(motion, out));
      }
    }

    @Override
    public void onLeave(Seen entity) {
      dispatch(ClassicMessages.LEAVE, bot.oid(), out -> out.putLong(entity.oid()));
    }
  }
}
