package multiverse.tests.edge.client;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import multiverse.geometry.Motion;
import multiverse.protocol.LoginRequest;
import multiverse.protocol.LoginResponse;
import multiverse.protocol.Move;
import multiverse.protocol.Ticket;
import multiverse.tests.harness.BlockingClient;
import multiverse.wire.Frames;
import multiverse.wire.MessageType;
import multiverse.wire.PerceptionReader;

/** The session in docs/protocol.md, which it plays with a live server's secret and clock. */
final class DocumentedSession {
  private static final Pattern BLOCK = Pattern.compile("```session\n(.*?)```", Pattern.DOTALL);
  private static final Pattern FRAME =
      Pattern.compile("([<>]) (\\w+)(.*\n(?: {4}.*\n)*)((?: {2}\\w.*\n)+)");
  private static final String VALUES_THAT_VARY =
      "(?m)^( *(?:secret|resume_token|\\w+_port|world_time_ms|start_ms)):.*";

  private record Frame(boolean fromClient, String type, String text, String hex) {
    /** The type's number and the payload, if the length before them is right. */
    ByteBuf body() {
      ByteBuf bytes = Unpooled.wrappedBuffer(HexFormat.of().parseHex(hex));
      assertThat(varint(bytes)).as("the length of %s", this).isEqualTo(bytes.readableBytes());
      return bytes;
    }
  }

  private final List<Frame> frames = new ArrayList<>();
  private final View documented = new View();
  private final View live = new View();
  private Ticket ticket;

  DocumentedSession(String page) {
    BLOCK
        .matcher(page)
        .results()
        .forEach(
            block -> {
              assertThat(FRAME.matcher(block.group(1)).replaceAll(""))
                  .as("what is no frame")
                  .isEmpty();
              FRAME
                  .matcher(block.group(1))
                  .results()
                  .map(
                      frame ->
                          new Frame(
                              frame.group(1).equals(">"),
                              frame.group(2),
                              frame.group(3),
                              frame.group(4).replaceAll("#.*|\\s", "")))
                  .forEach(frames::add);
            });
  }

  /** Returns the types of the frames that it has played. */
  List<String> play(InetSocketAddress login) throws IOException, InterruptedException {
    BlockingClient client = new BlockingClient(login);
    try {
      for (Frame frame : frames) {
        if (frame.type.equals("perception")) {
          expectRecords(documented.read(frame.body()), client);
        } else if (frame.fromClient) {
          client.send(forLiveServer(checked(frame)));
        } else if (expect(checked(frame), parse(client.nextFrame())) instanceof Ticket given) {
          ticket = given;
          client.close();
          client =
              new BlockingClient(new InetSocketAddress(login.getAddress(), given.getProxyPort()));
        }
      }
    } finally {
      client.close();
    }
    return frames.stream().map(Frame::type).toList();
  }

  /** The frame's message, if its text and its bytes agree. */
  private static Message checked(Frame frame) throws IOException {
    Message message = parse(frame.body());
    assertThat(message.getDescriptorForType().getName()).isEqualTo(frame.type);
    assertThat(
            ByteBufUtil.hexDump(Frames.toBytes(TextFormat.parse(frame.text, message.getClass()))))
        .as(frame.type)
        .isEqualTo(frame.hex);
    return message;
  }

  private Message expect(Message shown, Message answer) {
    assertThat(answer).hasSameClassAs(shown);
    assertThat(steadyLines(answer)).isEqualTo(steadyLines(shown));
    if (answer instanceof LoginResponse welcome) {
      live.welcomeMs = welcome.getWorldTimeMs();
      documented.welcomeMs = ((LoginResponse) shown).getWorldTimeMs();
    }
    return answer;
  }

  /** A busy server may spread them over several frames. */
  private void expectRecords(List<Object> shown, BlockingClient client) throws IOException {
    List<Object> records = new ArrayList<>();
    while (records.size() < shown.size()) {
      records.addAll(live.read(client.nextFrame()));
    }
    assertThat(records).isNotEmpty().isEqualTo(shown);
  }

  private Message forLiveServer(Message message) throws InterruptedException {
    if (message instanceof LoginRequest request) {
      return request.toBuilder().setTicketSecret(ticket.getSecret()).build();
    }
    if (message instanceof Move move) {
      long afterMs = move.getMotion().getStartMs() - documented.welcomeMs;
      // A move is not to be dated ahead.
      Thread.sleep(Math.max(0, live.welcomeMs + afterMs - System.currentTimeMillis()));
      return move.toBuilder()
          .setMotion(move.getMotion().toBuilder().setStartMs(live.welcomeMs + afterMs))
          .build();
    }
    return message;
  }

  private static Message parse(ByteBuf body) {
    return (Message) MessageType.withNumber(varint(body)).parse(body);
  }

  private static int varint(ByteBuf bytes) {
    int low = bytes.readUnsignedByte();
    return low < 0x80 ? low : (low - 0x80) + (varint(bytes) << 7);
  }

  private static List<String> steadyLines(Message message) {
    return Splitter.on('\n')
        .splitToList(
            TextFormat.printer().printToString(message).replaceAll(VALUES_THAT_VARY, "$1"));
  }

  /** Describes perception records, with their times counted from the LoginResponse. */
  private static final class View implements PerceptionReader.Listener {
    long welcomeMs;
    private final PerceptionReader reader = new PerceptionReader(this);
    private final List<Object> records = new ArrayList<>();

    List<Object> read(ByteBuf body) {
      assertThat(varint(body)).isEqualTo(MessageType.PERCEPTION.number());
      records.clear();
      reader.read(body);
      return List.copyOf(records);
    }

    @Override
    public void onEnter(PerceptionReader.Seen entity) {
      records.add(List.of(entity.appearance(), entity.trajectory().positionAt(welcomeMs)));
    }

    @Override
    public void onChange(PerceptionReader.Seen entity) {
      Motion motion = (Motion) entity.trajectory();
      records.add(motion.toWire().toBuilder().setStartMs(motion.startMs() - welcomeMs).build());
    }

    @Override
    public void onLeave(PerceptionReader.Seen entity) {
      records.add("leave");
    }

    @Override
    public void onSettled() {
      records.add("settled");
    }
  }
}
