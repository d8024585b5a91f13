package multiverse.tests.edge.transport;

import com.google.protobuf.MessageLite;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import multiverse.protocol.Chat;
import multiverse.protocol.Correction;
import multiverse.protocol.Extension;
import multiverse.simpleclient.bot.Account;
import multiverse.simpleclient.bot.Bot;
import multiverse.simpleclient.bot.BotGroup;
import multiverse.simpleclient.bot.BotListener;
import multiverse.simpleclient.bot.BotOptions;
import multiverse.simpleclient.bot.BotState;
import multiverse.tests.harness.Run;

/** A bot with a clock of its own, as a game's client has, and a record of what happened to it. */
final class Player implements BotListener, AutoCloseable {
  final Bot bot;
  final List<String> heard = new CopyOnWriteArrayList<>();
  final List<String> noted = new CopyOnWriteArrayList<>();
  final List<String> corrections = new CopyOnWriteArrayList<>();
  final List<BotState> states = new CopyOnWriteArrayList<>();

  private final BotGroup group;

  Player(BotOptions options, long account) {
    group = new BotGroup(options.timeoutMs(Run.PATIENCE.toMillis()));
    bot = group.bot(new Account(account, "Player" + account, Map.of()));
    bot.addListener(this);
  }

  Player login() {
    bot.login().join();
    return this;
  }

  @Override
  public void onStateChange(BotState previous, BotState next) {
    states.add(next);
  }

  @Override
  public void onMessage(MessageLite message) {
    if (message instanceof Chat chat) {
      heard.add(chat.getText());
    } else if (message instanceof Extension extension) {
      noted.add(extension.getFieldsOrThrow("word").getText());
    } else if (message instanceof Correction correction && !correction.getCause().isEmpty()) {
      corrections.add(correction.getCause());
    }
  }

  @Override
  public void close() {
    group.close();
  }
}
