package multiverse.edge.classic;

import com.google.protobuf.ByteString;
import com.google.protobuf.MessageLite;
import io.netty.buffer.ByteBuf;
import java.util.Optional;
import multiverse.geometry.Motion;
import multiverse.protocol.Chat;
import multiverse.protocol.Command;
import multiverse.protocol.CommandReply;
import multiverse.protocol.Correction;
import multiverse.protocol.Datum;
import multiverse.protocol.Extension;
import multiverse.protocol.Goodbye;
import multiverse.protocol.LoginRequest;
import multiverse.protocol.LoginResponse;
import multiverse.protocol.Logout;
import multiverse.protocol.Move;
import multiverse.protocol.Refusal;
import multiverse.server.network.ClassicMessages;
import multiverse.server.network.MVByteBuffer;
import multiverse.time.Clock;
import multiverse.wire.Frames;
import multiverse.wire.MessageType;

/** The proxy connection. The OID in a client's frame is passed over: its ticket says who it is. */
final class PlayTranslator implements Translator {
  private static final String INSTANCE_REQUEST = "proxy.DYNAMIC_INSTANCE";

  /** Classic commands have no ids, so this one is free to mark the answer. */
  private static final int INSTANCE_COMMAND_ID = 1;

  private static final int REPLY_CHANNEL = 0;
  private static final int SERVER_CHANNEL = 2;
  private static final long SYSTEM_OID = -1;

  private final Clock clock;
  private final MoveTranslator moves = new MoveTranslator();
  private final Outbox out;
  private final ViewTranslator view;
  private long self;
  private long instance;
  private boolean owesScene;

  PlayTranslator(Clock clock, Outbox out) {
    this.out = out;
    this.clock = clock;
    view = new ViewTranslator(clock, out);
  }

  @Override
  public MessageLite fromClient(MVByteBuffer frame) {
    frame.getLong();
    int type = frame.getInt();
    if (type == ClassicMessages.LOGIN) {
      long oid = frame.getLong();
      frame.getString();
      return LoginRequest.newBuilder()
          .setProtocolVersion(Frames.PROTOCOL_VERSION)
          .setOid(oid)
          .setTicketSecret(ByteString.copyFrom(frame.getBlob()))
          .build();
    }
    MessageLite message = ClassicMessages.read(type, frame);
    if (message instanceof Move move) {
      return moves.translate(Motion.fromWire(move.getMotion()), clock.nowMs());
    }
    if (message instanceof Extension request && request.getType().equals(INSTANCE_REQUEST)) {
      Datum owner = request.getFieldsOrDefault("owner", Datum.getDefaultInstance());
      owesScene = true;
      return Command.newBuilder()
          .setId(INSTANCE_COMMAND_ID)
          .setText("/instance " + request.getFieldsOrDefault("instanceName", owner).getText())
          .build();
    }
    return message;
  }

  @Override
  public void fromServer(MessageType type, ByteBuf payload) {
    if (type == MessageType.PERCEPTION) {
      view.translate(payload);
      return;
    }
    MessageLite message = type.parse(payload);
    if (message instanceof LoginResponse response) {
      answerLogin(response);
    } else if (message instanceof Correction correction) {
      correct(correction);
    } else if (message instanceof CommandReply reply) {
      answerCommand(reply);
    } else if (message instanceof Chat chat) {
      say(chat.getSender() == 0 ? SYSTEM_OID : chat.getSender(), chat.getChannel(), chat.getText());
    } else if (message instanceof Extension extension && extension.getError().isEmpty()) {
      out.add(
          extension.getSubject(),
          ClassicMessages.EXTENSION,
          frame -> ClassicMessages.write(extension, frame));
    } else if (message instanceof Extension failed) {
      say(SYSTEM_OID, SERVER_CHANNEL, failed.getError());
    } else if (message instanceof Refusal refusal) {
      say(SYSTEM_OID, SERVER_CHANNEL, refusal.getText());
    } else if (message instanceof Goodbye goodbye) {
      say(SYSTEM_OID, SERVER_CHANNEL, goodbye.getText());
    }
  }

  @Override
  public Optional<MessageLite> farewell() {
    return Optional.of(Logout.getDefaultInstance());
  }

  private void answerLogin(LoginResponse response) {
    self = response.getSelf().getOid();
    out.add(self, ClassicMessages.LOGIN_RESPONSE, frame -> ClassicMessages.write(response, frame));
    if (response.getOk()) {
      instance = response.getInstance();
      moves.adopt(response.getMotion(), response.getCorrection());
      view.beginScene(self, "login");
    }
  }

  private void correct(Correction correction) {
    if (correction.getInstance() != instance) {
      instance = correction.getInstance();
      owesScene = false;
      view.beginScene(self, "instance");
    }
    moves.adopt(correction.getMotion(), correction.getNumber());
    out.add(
        self,
        ClassicMessages.MOTION,
        frame -> ClassicMessages.write(Motion.fromWire(correction.getMotion()), frame));
  }

  /** A bot waits for a scene even if it asked for the instance that it is in. */
  private void answerCommand(CommandReply reply) {
    if (reply.getId() != INSTANCE_COMMAND_ID || !reply.getOk()) {
      say(self, REPLY_CHANNEL, reply.getText());
    } else if (owesScene) {
      owesScene = false;
      view.beginScene(self, "instance");
      view.onSettled();
    }
  }

  private void say(long speaker, int channel, String text) {
    if (!text.isEmpty()) {
      out.add(speaker, ClassicMessages.CHAT, frame -> frame.putInt(channel).putString(text));
    }
  }
}
