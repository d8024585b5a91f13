package multiverse.simulation.roles.login;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.MessageLite;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import multiverse.app.simulation.SimProcess;
import multiverse.app.simulation.SimSocket;
import multiverse.edge.link.LinkAcceptor;
import multiverse.game.accounts.AccountAdmin;
import multiverse.game.accounts.AccountName;
import multiverse.game.accounts.AccountTable;
import multiverse.game.accounts.Hashers;
import multiverse.protocol.Authenticate;
import multiverse.protocol.DeleteAccount;
import multiverse.protocol.Reason;
import multiverse.protocol.Refusal;
import multiverse.protocol.Resume;
import multiverse.protocol.SignIn;
import multiverse.protocol.WorldAccess;
import multiverse.simulation.harness.SimClient;
import multiverse.simulation.harness.SimWorld;
import multiverse.store.Store;
import multiverse.wire.Frames;
import multiverse.wire.MessageType;
import org.jdbi.v3.core.Handle;

/** A connection to login or to a master, on which a test asks one thing after another. */
final class Caller implements SimSocket.Peer {
  static final String PASSWORD = "password";

  /** Of that password, at a cost that suits tests. */
  static final String HASH =
      "$argon2id$v=19$m=256,t=2,p=1$c29tZXNhbHQ$nf65EOgLrQMR/uIPnA4rEsF5h7TKyQwu9U1bMCHGi/4";

  final List<MessageLite> answers = new ArrayList<>();
  final SimSocket socket;

  private final SimWorld world;

  Caller(SimWorld world, boolean onLoopback) {
    this(world, world.login.process(), world.login.role(), onLoopback);
  }

  Caller(SimWorld world, SimProcess process, LinkAcceptor role, boolean onLoopback) {
    this.world = world;
    socket = new SimSocket(world.time, process, role, onLoopback, this);
  }

  /** The account command, with no wait for the database. */
  static AccountAdmin admin(SimWorld world) {
    Store atOnce =
        new Store() {
          @Override
          public <T> CompletableFuture<T> submit(String callName, Function<Handle, T> work) {
            return CompletableFuture.completedFuture(work.apply(world.store.db()));
          }
        };
    return new AccountAdmin(atOnce, new Hashers(Runnable::run, 1));
  }

  static void addAccount(SimWorld world, String name) {
    AccountTable.create(world.store.db(), new AccountName(name).id(), name, HASH, false);
  }

  static SimClient playing(SimWorld world, String token) {
    SimClient client = world.client();
    client.token = token;
    client.login();
    world.runUntil(client::isPlaying);
    return client;
  }

  static Authenticate authenticate(String name, String password) {
    return Authenticate.newBuilder()
        .setProtocolVersion(Frames.PROTOCOL_VERSION)
        .setUsername(name)
        .setPassword(password)
        .build();
  }

  static DeleteAccount deleteAccount(String name, String password) {
    return DeleteAccount.newBuilder()
        .setProtocolVersion(Frames.PROTOCOL_VERSION)
        .setUsername(name)
        .setPassword(password)
        .build();
  }

  static SignIn signInWith(String token) {
    return SignIn.newBuilder().setProtocolVersion(Frames.PROTOCOL_VERSION).setToken(token).build();
  }

  static Resume resume(SimClient client) {
    return Resume.newBuilder()
        .setProtocolVersion(Frames.PROTOCOL_VERSION)
        .setOid(client.oid())
        .setResumeToken(client.ticket.getResumeToken())
        .build();
  }

  static String tokenIn(MessageLite answer) {
    assertThat(answer).isInstanceOf(WorldAccess.class);
    return ((WorldAccess) answer).getToken();
  }

  static Reason reason(MessageLite answer) {
    assertThat(answer).isInstanceOf(Refusal.class);
    return ((Refusal) answer).getReason();
  }

  /** Its reason, and then its text. */
  static String refusal(MessageLite answer) {
    return reason(answer) + " " + ((Refusal) answer).getText();
  }

  MessageLite ask(MessageLite request) {
    answers.clear();
    socket.write(request);
    world.runUntil(() -> !answers.isEmpty());
    return answers.get(0);
  }

  @Override
  public void onFrame(MessageType type, ByteBuf payload) {
    if (type != MessageType.QUEUE_PLACE) {
      answers.add(type.parse(payload));
    }
  }

  @Override
  public void onClosed() {}
}
