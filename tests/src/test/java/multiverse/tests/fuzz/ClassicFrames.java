package multiverse.tests.fuzz;

import io.netty.channel.embedded.EmbeddedChannel;
import java.net.InetAddress;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import multiverse.edge.classic.ClassicGateway;
import multiverse.settings.Settings;

/** A classic client's bytes, through the pipeline of its login or proxy port. */
record ClassicFrames(boolean ofLogin) implements Decoder {
  private static final ClassicGateway GATEWAY =
      new ClassicGateway(Settings.DEFAULTS, "", InetAddress.getLoopbackAddress(), () -> 1000);
  private static final String OID = "0000000000000009";

  @Override
  public void decode(byte[] input) {
    EmbeddedChannel channel = new EmbeddedChannel();
    if (ofLogin) {
      GATEWAY.adaptLogin(channel);
    } else {
      GATEWAY.adaptProxy(channel);
    }
    NativeFrames.feed(channel, input);
  }

  @Override
  public List<byte[]> seeds() {
    String character = "00000001" + text("characterId") + text("L") + text("9");
    String extension = OID + "00000053 00 00000002" + text("ext_msg_subtype") + "01";
    return (ofLogin
            ? Stream.of(
                "00000007" + text("1.5") + "00000004 ffffffd5",
                "00000005 00000001" + text("characterName") + text("S") + text("Ada"),
                "00000008" + character,
                "00000003" + character)
            : Stream.of(
                OID + "00000050" + OID + text("1.5") + text("ticket"),
                OID + "00000003 00000001" + text("hello"),
                OID + "0000000d" + OID + text("/who"),
                OID + "0000004f" + "3f".repeat(48),
                extension + text("proxy.DYNAMIC_INSTANCE") + text("owner") + "01" + text("cave"),
                extension + text("t") + text("v") + "14 00000003 0cff 063fc00000 1600000000"))
        .map(body -> body.replace(" ", ""))
        .map(body -> HexFormat.of().parseHex("%08x".formatted(body.length() / 2) + body))
        .toList();
  }

  private static String text(String ascii) {
    return "%08x".formatted(ascii.length()) + HexFormat.of().formatHex(Decoder.utf8(ascii).get(0));
  }
}
