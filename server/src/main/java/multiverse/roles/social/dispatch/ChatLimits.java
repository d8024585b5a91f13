package multiverse.roles.social.dispatch;

import java.util.List;
import multiverse.platform.text.OneLine;
import multiverse.protocol.Line;
import multiverse.protocol.Lines;
import multiverse.protocol.Reason;
import multiverse.protocol.SocialEvent;
import multiverse.time.TokenBucket;
import org.jspecify.annotations.Nullable;

/** The limits that lines of chat share, on whichever channel. */
public final class ChatLimits {
  private static final int MAX_CHARACTERS = 1000;
  private static final int LINES_PER_S = 10;
  private static final int LINES_BURST = 50;

  private ChatLimits() {}

  /** The caller's line, or null after refusing the call. */
  public static @Nullable Line line(
      SocialDispatcher dispatcher, Call call, Line.Channel channel, String text) {
    OnlinePlayer sender = call.player();
    long nowMs = dispatcher.context().clock().nowMs();
    if (sender.lines == null) {
      sender.lines = new TokenBucket(LINES_PER_S, LINES_BURST, nowMs);
    }
    if (text.isBlank() || text.codePointCount(0, text.length()) > MAX_CHARACTERS) {
      call.refuse(Reason.BAD_REQUEST, "A line of chat has 1 to " + MAX_CHARACTERS + " characters");
      return null;
    }
    if (!OneLine.is(text)) {
      call.refuse(Reason.BAD_REQUEST, "A " + OneLine.RULE);
      return null;
    }
    if (!sender.lines.tryTake(1, nowMs)) {
      call.refuse(Reason.TOO_FAST, "At most " + LINES_PER_S + " lines of chat a second");
      return null;
    }
    return Line.newBuilder()
        .setChannel(channel)
        .setSender(sender.oid())
        .setSenderName(sender.name())
        .setText(text)
        .build();
  }

  public static SocialEvent event(List<Line> lines) {
    return SocialEvent.newBuilder().setLines(Lines.newBuilder().addAllLines(lines)).build();
  }
}
