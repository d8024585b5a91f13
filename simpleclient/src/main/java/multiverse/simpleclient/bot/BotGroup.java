package multiverse.simpleclient.bot;

import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import multiverse.net.Sockets;
import multiverse.simpleclient.bot.map.MapIndexBuilder;

/** The threads and the clock that any number of bots share. Thread-safe. */
public final class BotGroup implements AutoCloseable {
  private static final long CLOSE_WAIT_MS = 1_000;

  private final EventLoopGroup threads;
  private final List<BotLoop> loops = new ArrayList<>();
  private final MapIndexBuilder mapIndexBuilder = new MapIndexBuilder();
  private final AtomicInteger lastId = new AtomicInteger();

  public BotGroup(String loginHost, int loginPort) {
    this(new BotOptions(new InetSocketAddress(loginHost, loginPort)));
  }

  public BotGroup(BotOptions options) {
    threads = Sockets.newEventLoops("bots", options.threads);
    WorldTime time = new WorldTime(options.clock);
    threads.forEach(
        thread -> loops.add(new BotLoop((EventLoop) thread, options, time, mapIndexBuilder)));
  }

  /** A bot that plays the account's first character. It does nothing until it is told to log in. */
  public Bot bot(long accountId) {
    return bot(Account.of(accountId));
  }

  public Bot bot(Account account) {
    int id = lastId.incrementAndGet();
    return new Bot(loops.get(id % loops.size()), id, account);
  }

  public List<BotLoop> loops() {
    return Collections.unmodifiableList(loops);
  }

  /** Closes every link, without logging out. */
  @Override
  public void close() {
    loops.forEach(BotLoop::markClosing);
    threads
        .shutdownGracefully(0, CLOSE_WAIT_MS, TimeUnit.MILLISECONDS)
        .awaitUninterruptibly(CLOSE_WAIT_MS);
    mapIndexBuilder.close();
  }
}
