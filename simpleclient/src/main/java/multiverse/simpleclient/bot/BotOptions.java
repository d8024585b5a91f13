package multiverse.simpleclient.bot;

import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import multiverse.simpleclient.measure.ActionObserver;
import multiverse.simpleclient.transport.TcpTransport;
import multiverse.simpleclient.transport.Transport;
import multiverse.time.SyncedClock;
import multiverse.tracing.Tracing;

/** How a group of bots reaches its world. Set everything before making the group. */
public final class BotOptions {
  final InetSocketAddress login;
  final List<ActionObserver> observers = new ArrayList<>();
  Transport transport = new TcpTransport();
  Master master;
  String botKey = "";
  UnaryOperator<InetSocketAddress> proxyAddress = UnaryOperator.identity();
  long timeoutMs = 30_000;
  int threads = 1;
  IntPredicate verbose = id -> false;
  SyncedClock clock = new SyncedClock();
  Tracing tracing = Tracing.OFF;
  double tracedShare;

  public BotOptions(InetSocketAddress login) {
    this.login = login;
    master = Master.at(login);
  }

  public InetSocketAddress login() {
    return login;
  }

  public Transport transport() {
    return transport;
  }

  public String botKey() {
    return botKey;
  }

  public BotOptions transport(Transport transport) {
    this.transport = transport;
    return this;
  }

  /** For bots with passwords. By default it is the one inside login. */
  public BotOptions master(Master master) {
    this.master = master;
    return this;
  }

  public BotOptions botKey(String botKey) {
    this.botKey = botKey;
    return this;
  }

  /** Turns the address in a ticket, which is unresolved, into the one to connect to. */
  public BotOptions proxyAddress(UnaryOperator<InetSocketAddress> proxyAddress) {
    this.proxyAddress = proxyAddress;
    return this;
  }

  /** How long a login, a resume or a request may take. */
  public BotOptions timeoutMs(long timeoutMs) {
    this.timeoutMs = timeoutMs;
    return this;
  }

  public BotOptions threads(int threads) {
    this.threads = threads;
    return this;
  }

  /** Picks the ids of bots that log all they do. */
  public BotOptions verbose(IntPredicate verbose) {
    this.verbose = verbose;
    return this;
  }

  /** Traces this share, from 0 to 1, of the bots' actions and moves. */
  public BotOptions tracing(Tracing tracing, double share) {
    this.tracing = tracing;
    tracedShare = share;
    return this;
  }

  public BotOptions observe(ActionObserver observer) {
    observers.add(observer);
    return this;
  }

  /** The clock that the group will set to the world's. */
  public BotOptions clock(SyncedClock clock) {
    this.clock = clock;
    return this;
  }
}
