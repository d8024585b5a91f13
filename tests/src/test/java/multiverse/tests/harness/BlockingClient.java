package multiverse.tests.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.MessageLite;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufInputStream;
import io.netty.buffer.Unpooled;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import multiverse.protocol.CharacterList;
import multiverse.protocol.Command;
import multiverse.protocol.CommandReply;
import multiverse.protocol.CreateCharacter;
import multiverse.protocol.Goodbye;
import multiverse.protocol.LoginRequest;
import multiverse.protocol.LoginResponse;
import multiverse.protocol.Refusal;
import multiverse.protocol.SelectCharacter;
import multiverse.protocol.SignIn;
import multiverse.protocol.Ticket;
import multiverse.wire.Frames;
import multiverse.wire.MessageType;

/** A client on a blocking socket, for tests that go through the protocol one frame at a time. */
public final class BlockingClient implements AutoCloseable {
  private final Socket socket = new Socket();
  private final InputStream in;
  private LoginResponse welcome;

  public BlockingClient(InetSocketAddress address) throws IOException {
    socket.connect(address);
    socket.setTcpNoDelay(true);
    socket.setSoTimeout((int) Run.PATIENCE.toMillis());
    in = new BufferedInputStream(socket.getInputStream());
  }

  /** Selects the account's character, first creating it as "Visitor ACCOUNT" if need be. */
  public static Ticket ticket(ScratchWorld world, long account) throws IOException {
    try (BlockingClient login = new BlockingClient(world.loginAddress())) {
      CharacterList list = login.signIn(account).await(CharacterList.class);
      if (list.getCharactersCount() == 0) {
        list =
            login
                .send(CreateCharacter.newBuilder().setName("Visitor " + account).build())
                .await(CharacterList.class);
      }
      return login
          .send(SelectCharacter.newBuilder().setOid(list.getCharacters(0).getOid()).build())
          .await(Ticket.class);
    }
  }

  /** Shows a ticket to its proxy. The answer is {@link #welcome}. */
  public static BlockingClient show(Ticket ticket) throws IOException {
    BlockingClient visitor =
        new BlockingClient(new InetSocketAddress("127.0.0.1", ticket.getProxyPort()));
    visitor.send(
        LoginRequest.newBuilder()
            .setProtocolVersion(Frames.PROTOCOL_VERSION)
            .setOid(ticket.getOid())
            .setTicketSecret(ticket.getSecret())
            .build());
    visitor.welcome = visitor.await(LoginResponse.class);
    return visitor;
  }

  public static BlockingClient enter(ScratchWorld world, long account) throws IOException {
    BlockingClient visitor = show(ticket(world, account));
    assertThat(visitor.welcome.getOk()).as(visitor.welcome.getText()).isTrue();
    return visitor;
  }

  public LoginResponse welcome() {
    return welcome;
  }

  public BlockingClient signIn(long account) throws IOException {
    return send(
        SignIn.newBuilder()
            .setProtocolVersion(Frames.PROTOCOL_VERSION)
            .setAccountId(account)
            .build());
  }

  public void teleport(int xMm, int zMm) throws IOException {
    CommandReply reply = command("/setloc " + xMm + " 0 " + zMm);
    assertThat(reply.getOk()).as(reply.getText()).isTrue();
  }

  public CommandReply command(String text) throws IOException {
    return send(Command.newBuilder().setText(text).build()).await(CommandReply.class);
  }

  public BlockingClient send(MessageLite message) throws IOException {
    return sendBytes(Frames.toBytes(message));
  }

  public BlockingClient sendBytes(byte[] bytes) throws IOException {
    socket.getOutputStream().write(bytes);
    return this;
  }

  /** Skips to the next message of this type. Fails on a Refusal or Goodbye that it did not want. */
  public <M extends MessageLite> M await(Class<M> type) throws IOException {
    while (true) {
      MessageLite message = next();
      if (type.isInstance(message)) {
        return type.cast(message);
      }
      if (message instanceof Refusal || message instanceof Goodbye) {
        throw new AssertionError("wanted " + type.getSimpleName() + ", but got " + message);
      }
    }
  }

  /** Passes over all that comes, which may end in the middle of a frame. */
  public void awaitClose() throws IOException {
    in.transferTo(OutputStream.nullOutputStream());
  }

  /** The next frame that is not perception. */
  public MessageLite next() throws IOException {
    while (true) {
      ByteBuf frame = nextFrame();
      MessageType type =
          MessageType.withNumber(
              CodedInputStream.readRawVarint32(
                  frame.readUnsignedByte(), new ByteBufInputStream(frame)));
      if (type != MessageType.PERCEPTION) {
        return type.parse(frame);
      }
    }
  }

  /** The next frame's type number and payload. */
  public ByteBuf nextFrame() throws IOException {
    int first = in.read();
    if (first < 0) {
      throw new EOFException("the server closed the connection");
    }
    return Unpooled.wrappedBuffer(in.readNBytes(CodedInputStream.readRawVarint32(first, in)));
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
