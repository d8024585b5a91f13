package multiverse.ops.console;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.TooLongFrameException;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import multiverse.edge.link.Handshakes;
import multiverse.edge.transport.ChannelLink;
import multiverse.platform.role.Trust;
import multiverse.protocol.Reason;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/** One console connection: the password, then one command at a time. */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes the channel.
final class ConsoleSession extends SimpleChannelInboundHandler<String> {
  static final int MAX_WAITING_LINES = 1000;

  private static final Logger LOG = LogManager.getLogger(ConsoleSession.class);
  private static final String PROMPT = "> ";
  private static final Pattern QUIT = Pattern.compile("(?i)\\s*(quit|exit|\\x04)\\s*");

  /** Any page that the operator opens can make the browser post lines to a port on loopback. */
  private static final Pattern HTTP_REQUEST = Pattern.compile("[A-Z]+ /\\S* HTTP/\\S+");

  /** After a wrong password the connection counts as open for this long, which limits guessing. */
  private static final long GUESS_PAUSE_MS = 1000;

  /** Between commands, so that a script gives at most 200 a second. */
  private static final long COMMAND_PAUSE_MS = 5;

  private final Console console;
  private final Channel channel;
  private final InetAddress peer;
  private final Handshakes.Permit permit;
  private final Queue<String> waiting = new ArrayDeque<>();
  private boolean greeted;
  private boolean admitted;
  private boolean guessedWrong;
  private boolean busy;
  private boolean inputEnded;

  ConsoleSession(Console console, Channel channel) {
    this.console = console;
    this.channel = channel;
    peer = ChannelLink.peerOf(channel);
    permit = console.handshakes.enter(peer);
  }

  @Override
  public void handlerAdded(ChannelHandlerContext context) {
    Future<?> deadline =
        channel.eventLoop().schedule(this::timeOut, console.passwordTimeoutMs, MILLISECONDS);
    channel
        .closeFuture()
        .addListener(
            closed -> {
              deadline.cancel(false);
              onClosed();
            });
    if (permit.refusal() != null) {
      refuse(Reason.UNAVAILABLE, permit.refusal());
    } else {
      console.loopback.check(() -> begin(this::admit), () -> begin(() -> write("Password: ")));
    }
  }

  /** A script sends its lines without waiting, so some may have come before the greeting. */
  private void begin(Runnable greet) {
    if (channel.isOpen()) {
      greeted = true;
      greet.run();
      List<String> early = List.copyOf(waiting);
      waiting.clear();
      early.forEach(this::take);
      runNext();
    }
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, String line) {
    take(line);
  }

  private void take(String line) {
    if (!channel.isOpen()) {
      return;
    }
    if (HTTP_REQUEST.matcher(line).matches()) {
      refuse(Reason.BAD_REQUEST, "this port is for telnet or nc, not for HTTP");
    } else if (greeted && !admitted) {
      checkPassword(line.strip());
    } else if (waiting.size() == MAX_WAITING_LINES) {
      refuse(Reason.TOO_FAST, "more than " + MAX_WAITING_LINES + " commands are waiting");
    } else {
      waiting.add(line);
      runNext();
    }
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    if (event instanceof ChannelInputShutdownEvent) {
      inputEnded = true;
      runNext();
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
    if (failure instanceof TooLongFrameException) {
      refuse(Reason.BAD_FRAME, "a line has at most " + TelnetLines.MAX_LINE_BYTES + " bytes");
    } else if (failure instanceof IOException) {
      channel.close();
    } else {
      LOG.error("Closing the console of {}", peer.getHostAddress(), failure);
      channel.close();
    }
  }

  private void checkPassword(String offered) {
    if (Trust.matches(offered, console.password)) {
      admit();
    } else {
      guessedWrong = true;
      LOG.warn("A wrong password for the console came from {}", peer.getHostAddress());
      refuse(Reason.NOT_TRUSTED, "wrong password");
    }
  }

  private void admit() {
    permit.leave();
    if (console.sessions.get() >= Console.MAX_SESSIONS) {
      refuse(
          Reason.UNAVAILABLE, "the console has its limit of " + Console.MAX_SESSIONS + " sessions");
      return;
    }
    admitted = true;
    console.sessions.incrementAndGet();
    write(text(Reply.of(console.worldName + ": help lists the commands, quit leaves")) + PROMPT);
  }

  private void timeOut() {
    if (!admitted) {
      refuse(Reason.HANDSHAKE_TIMEOUT, "no password came in time");
    }
  }

  private void runNext() {
    if (busy || !greeted || !channel.isOpen()) {
      return;
    }
    String line = waiting.poll();
    if (line == null ? inputEnded : QUIT.matcher(line).matches()) {
      channel.close();
    } else if (line != null) {
      busy = true;
      console.commandCount.incrementAndGet();
      console
          .commands
          .run(line, "The console of " + peer.getHostAddress())
          .exceptionally(ConsoleSession::report)
          .thenAcceptAsync(this::answer, channel.eventLoop());
    }
  }

  private static Reply report(Throwable failure) {
    LOG.error("A command of the console failed", failure);
    return Reply.error(failure.toString());
  }

  /** The next command waits until the socket has taken this answer, so none pile up. */
  private void answer(Reply reply) {
    Runnable goOn =
        () -> {
          busy = false;
          runNext();
        };
    write(text(reply) + PROMPT)
        .addListener(written -> channel.eventLoop().schedule(goOn, COMMAND_PAUSE_MS, MILLISECONDS));
  }

  private void refuse(Reason reason, String cause) {
    if (channel.isOpen()) {
      console.refusalsByReason.add(reason);
      write(text(Reply.error(cause)));
      channel.close();
    }
  }

  private void onClosed() {
    if (admitted) {
      console.sessions.decrementAndGet();
    } else if (guessedWrong) {
      channel.eventLoop().schedule(permit::leave, GUESS_PAUSE_MS, MILLISECONDS);
    } else {
      permit.leave();
    }
  }

  private ChannelFuture write(String text) {
    return channel.writeAndFlush(Unpooled.wrappedBuffer(text.getBytes(StandardCharsets.UTF_8)));
  }

  private static String text(Reply reply) {
    return reply.lines().stream().map(line -> line + "\r\n").collect(Collectors.joining());
  }
}
