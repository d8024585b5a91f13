package multiverse.simpleclient.bot;

import com.google.protobuf.MessageLite;
import multiverse.geometry.Motion;
import multiverse.protocol.Chat;
import multiverse.wire.PerceptionReader.Seen;

/** Hears what happens to a bot, on its thread. A listener that throws fails the bot. */
public interface BotListener {
  default void onStateChange(BotState previous, BotState next) {}

  /** The bot sent a change of its motion. */
  default void onMove(Motion motion) {}

  /** The bot is about to send a line. */
  default void onSay(Chat line) {}

  /**
   * A message from the proxy, after the bot has acted on it. Bots that only count bytes get no
   * chat, and neither the properties nor the events of others.
   */
  default void onMessage(MessageLite message) {}

  /** Another entity came into view. A new link starts with an empty view, and no leaves. */
  default void onEnter(Seen entity) {}

  default void onChange(Seen entity) {}

  default void onLeave(Seen entity) {}

  /** The view is complete, after a login, a resume or a teleport. */
  default void onSettled() {}
}
