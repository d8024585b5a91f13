package multiverse.tests.fuzz;

import com.google.common.base.Verify;
import com.google.common.primitives.Bytes;
import io.netty.channel.embedded.EmbeddedChannel;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import multiverse.tests.ops.console.EmbeddedConsole;

/** What is typed at the console, from telnet's bytes to the answer. */
final class ConsoleLines implements Decoder {
  private static final Pattern TELNET_REFUSAL = Pattern.compile("(?s)\\xff[\\xfc\\xfe].");
  private static final Pattern CONTROL = Pattern.compile("[\\x00-\\x1f\\x7f]");

  @Override
  public void decode(byte[] input) {
    EmbeddedConsole console = new EmbeddedConsole("");
    EmbeddedChannel channel = console.connect();
    String shown = new String(console.type(channel, input), StandardCharsets.ISO_8859_1);
    channel.finishAndReleaseAll();
    for (String line : TELNET_REFUSAL.matcher(shown).replaceAll("").split("\r\n")) {
      Verify.verify(!CONTROL.matcher(line).find(), "the console showed: %s", line);
    }
  }

  @Override
  public List<byte[]> seeds() {
    List<byte[]> typed =
        Decoder.utf8(
            "who é\r\nkick Ada -- why\nsay hello\n",
            "loglevel debug world\nloglevel 3\ndrain world\n",
            "stats\nsave\nreload\nhelp kick\nx\b\nquit\n");
    byte[] options = HexFormat.of().parseHex("fffd03fffb18fffa1f00500018fff0fff4");
    return List.of(typed.get(0), typed.get(1), Bytes.concat(options, typed.get(2)));
  }
}
