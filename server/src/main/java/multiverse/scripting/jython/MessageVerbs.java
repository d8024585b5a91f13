package multiverse.scripting.jython;

import java.util.Map;
import java.util.function.Consumer;
import multiverse.cluster.messages.Notice;
import multiverse.game.hooks.Trigger;
import multiverse.protocol.Chat;
import multiverse.protocol.Datum;
import multiverse.protocol.Extension;
import multiverse.roles.world.hooks.HookContext;
import multiverse.roles.world.hooks.PropertyRules;
import org.python.core.PyObject;

/** The verbs by which a hook speaks to a client, to those nearby, or to another entity's hook. */
final class MessageVerbs {
  static final int MAX_TEXT_CHARACTERS = 1000;
  static final int MAX_MESSAGE_BYTES = 16 * 1024;

  /** Events travel some hundreds to a message on the bus. */
  private static final int MAX_EVENT_BYTES = 4 * 1024;

  private MessageVerbs() {}

  @Verb(relayed = true)
  static void tell(OwnEntity entity, PyObject text) {
    Chat.Builder chat =
        Chat.newBuilder().setChannel(2).setText(line(text.__unicode__().getString()));
    tellClient(entity.hook(), Notice.newBuilder().setChat(chat));
  }

  @Verb(relayed = true)
  static void say(OwnEntity entity, PyObject text) {
    HookContext hook = entity.hook();
    Chat.Builder chat =
        Chat.newBuilder().setScripted(true).setText(line(text.__unicode__().getString()));
    Consumer<Chat.Builder> publisher = hook.registry().prepareToSay(hook.present());
    // Otherwise a command such as /emote would be a way round a mute.
    if (!entity.isMuted()) {
      hook.hold(() -> publisher.accept(chat));
    }
  }

  @Verb(value = "type", data = true, relayed = true)
  static void send(OwnEntity entity, Arguments given) {
    tellClient(
        entity.hook(), Notice.newBuilder().setExtension(message(given.text("type"), given.data())));
  }

  /** The message may be lost or overtaken on its way to the client. */
  @Verb(value = "type", data = true, relayed = true)
  static void send_unreliable(OwnEntity entity, Arguments given) {
    tellClient(
        entity.hook(),
        Notice.newBuilder()
            .setExtension(message(given.text("type"), given.data()).setUnreliable(true)));
  }

  /** Sends an event to every client that sees the entity. */
  @Verb(value = "type", data = true, relayed = true)
  static void emit(OwnEntity entity, Arguments given) {
    Extension event =
        Extension.newBuilder()
            .setType(given.text("type"))
            .setSubject(entity.getOid())
            .putAllFields(given.data())
            .build();
    if (event.getSerializedSize() > MAX_EVENT_BYTES) {
      throw new IllegalArgumentException(
          "the event would take %d bytes, and the limit is %d"
              .formatted(event.getSerializedSize(), MAX_EVENT_BYTES));
    }
    HookContext hook = entity.hook();
    hook.registry().emit(hook.withRoomForNotice(), event);
  }

  /** Runs the {@code on_call} hook of that name on the entity, wherever it is. */
  @Verb(value = "hook", data = true)
  static Request call(ScriptEntity entity, Arguments given) {
    return callHook(CurrentHook.get(), entity.getOid(), given.text("hook"), given.data());
  }

  static Request callHook(HookContext hook, long oid, String name, Map<String, Datum> data) {
    hook.requireHook(Trigger.Kind.CALL, name);
    Extension call = message(name, data).setSubject(oid).build();
    return new Request(
        hook.request(() -> hook.services().localCalls().call(call, hook.playerOid())),
        Arguments::value);
  }

  private static void tellClient(HookContext hook, Notice.Builder notice) {
    if (hook.entity().isPlayer()) {
      hook.registry().tell(hook.withRoomForNotice(), notice);
    }
  }

  private static Extension.Builder message(String type, Map<String, Datum> fields) {
    PropertyRules.requireWithin(MAX_MESSAGE_BYTES, "the fields", fields);
    return Extension.newBuilder().setType(line(type)).putAllFields(fields);
  }

  static String line(String text) {
    if (text.codePointCount(0, text.length()) > MAX_TEXT_CHARACTERS) {
      throw new IllegalArgumentException(
          "a line or name has at most " + MAX_TEXT_CHARACTERS + " characters");
    }
    return text;
  }
}
