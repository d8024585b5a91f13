package multiverse.tests.project.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import multiverse.protocol.SignIn;
import multiverse.protocol.Ticket;
import multiverse.protocol.WorldAccess;
import multiverse.tests.harness.BlockingClient;
import multiverse.wire.Frames;
import multiverse.wire.MessageType;

/**
 * Plays a recorded client against a live server. Each line is {@code > HEX}, a frame to send as it
 * is, or {@code < HEX}, a frame that came back. A live answer may say more than the recorded one,
 * but no less. The master's answer moves the conversation to login, and a ticket to its proxy.
 */
final class Replay implements AutoCloseable {
  private static final HexFormat HEX = HexFormat.of();
  private static final String FIELDS_THAT_VARY =
      "\\s*(secret|\\w*token|\\w*port|\\w*(time|start)_ms):.*";

  private final List<String> recording = new ArrayList<>();
  private final InetSocketAddress login;
  private final List<String> breaks;
  private final String botKey;
  private BlockingClient client;
  private String recordedSecret = "";
  private String liveSecret = "";

  /** A line {@code answer MESSAGE.FIELD} among the breaks lets that field differ. */
  Replay(InetSocketAddress login, String botKey, List<String> breaks) throws IOException {
    this.botKey = botKey;
    this.breaks = breaks;
    this.login = login;
    client = new BlockingClient(login);
  }

  void play(String line) throws IOException {
    if (line.startsWith(">")) {
      String frame = line.substring(2).replace(recordedSecret, liveSecret);
      if (parse(frame) instanceof SignIn signIn && signIn.getToken().isEmpty()) {
        // The changelog's upgrade step for a world that has password accounts.
        client.send(signIn.toBuilder().setBotKey(botKey).build());
      } else {
        client.sendBytes(HEX.parseHex(frame));
      }
      recording.add("> " + frame);
    } else if (line.startsWith("<")) {
      expect(parse(line.substring(2)));
    } else {
      recording.add(line);
    }
  }

  /** The same conversation, with the live answers. */
  List<String> recording() {
    return recording;
  }

  private void expect(Message recorded) throws IOException {
    Message live = client.await(recorded.getClass());
    recording.add("< " + HEX.formatHex(Frames.toBytes(live)));
    assertThat(steadyFields(live)).containsAll(steadyFields(recorded));
    if (live instanceof Ticket ticket) {
      recordedSecret = hex(((Ticket) recorded).getSecret());
      liveSecret = hex(ticket.getSecret());
      client.close();
      client = new BlockingClient(new InetSocketAddress("127.0.0.1", ticket.getProxyPort()));
    } else if (live instanceof WorldAccess) {
      client.close();
      client = new BlockingClient(login);
    }
  }

  /** Keeps unknown fields, so that one which was renumbered shows as missing. */
  private static Message parse(String hex) throws IOException {
    CodedInputStream frame = CodedInputStream.newInstance(HEX.parseHex(hex));
    frame.pushLimit(frame.readRawVarint32());
    MessageType type = MessageType.withNumber(frame.readRawVarint32());
    return (Message) type.parse(Unpooled.EMPTY_BUFFER).getParserForType().parseFrom(frame);
  }

  private List<String> steadyFields(Message message) {
    String answer = "answer " + message.getDescriptorForType().getName() + ".";
    return TextFormat.printer()
        .printToString(message)
        .lines()
        .filter(field -> !field.matches(FIELDS_THAT_VARY))
        .filter(field -> !breaks.contains(answer + field.strip().replaceFirst("\\W.*", "")))
        .toList();
  }

  private static String hex(ByteString bytes) {
    return HEX.formatHex(bytes.toByteArray());
  }

  @Override
  public void close() throws IOException {
    client.close();
  }
}
