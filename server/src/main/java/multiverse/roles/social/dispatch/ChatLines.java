package multiverse.roles.social.dispatch;

import java.util.List;
import multiverse.protocol.Line;
import multiverse.protocol.Lines;
import multiverse.protocol.SocialEvent;

/** Lines of chat as their listeners get them. The speaker's proxy has checked each already. */
public final class ChatLines {
  private ChatLines() {}

  public static Line of(Call call, Line.Channel channel, String text) {
    return Line.newBuilder()
        .setChannel(channel)
        .setSender(call.player().oid())
        .setSenderName(call.player().name())
        .setText(text)
        .build();
  }

  public static SocialEvent event(List<Line> lines) {
    return SocialEvent.newBuilder().setLines(Lines.newBuilder().addAllLines(lines)).build();
  }
}
