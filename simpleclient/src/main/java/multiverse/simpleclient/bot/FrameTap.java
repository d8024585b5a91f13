package multiverse.simpleclient.bot;

import io.netty.buffer.ByteBuf;
import multiverse.wire.MessageType;
import org.jspecify.annotations.Nullable;

/** Gets the frames that a bot which only counts bytes leaves undecoded, on the bot's thread. */
@FunctionalInterface
public interface FrameTap {
  /** The payload is valid during the call only. */
  void onFrame(MessageType type, ByteBuf payload);

  /** Taps the bot's present link, until that ends. Null takes the tap off. For the bot's thread. */
  static void attach(Bot bot, @Nullable FrameTap tap) {
    Session session = bot.lifecycle.session;
    if (session != null) {
      session.tap = tap;
    }
  }
}
