package multiverse.app.simulation;

import com.google.protobuf.MessageLite;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.protocol.CharacterList;
import multiverse.protocol.Chat;
import multiverse.protocol.Command;
import multiverse.protocol.Correction;
import multiverse.protocol.CreateCharacter;
import multiverse.protocol.Extension;
import multiverse.protocol.Goodbye;
import multiverse.protocol.LoginRequest;
import multiverse.protocol.LoginResponse;
import multiverse.protocol.Logout;
import multiverse.protocol.Move;
import multiverse.protocol.Ping;
import multiverse.protocol.PropertyChange;
import multiverse.protocol.Reason;
import multiverse.protocol.Refusal;
import multiverse.protocol.Resume;
import multiverse.protocol.SelectCharacter;
import multiverse.protocol.SignIn;
import multiverse.protocol.Ticket;
import multiverse.protocol.Transfer;
import multiverse.wire.Data;
import multiverse.wire.Frames;
import multiverse.wire.MessageType;
import org.jspecify.annotations.Nullable;

/** A client that follows docs/protocol.md, resumes by itself, and records what it is told. */
public class SimPlayer {
  private static final long ANSWER_TIMEOUT_MS = 8000;

  /** Every frame but perception and pongs, from both connections. */
  public final List<MessageLite> received = new ArrayList<>();

  public final long accountId;
  public boolean resumes = true;
  public boolean acceptsTransfer;
  public boolean onLoopback = true;
  public String botKey = "";

  /** From the master; with one, the account id is not used. */
  public String token = "";

  public String name;

  /** What the player chooses for a new character. */
  public final Map<String, String> chosen = new TreeMap<>();

  /** Stop at the ticket, instead of going on to the proxy. */
  public boolean keepsTicket;

  public @Nullable Ticket ticket;

  private final SimCluster world;
  private final ClientView view;
  protected @Nullable SimSocket socket;
  private @Nullable LoginResponse welcome;
  private Motion motion = Motion.standing(new Point(0, 0, 0), 0, 0);
  private long oid;
  private long correction;
  private long heardMs;
  private int commands;
  private boolean wantsToPlay;

  public SimPlayer(SimCluster world, long accountId, ClientView view) {
    this.view = view;
    this.world = world;
    this.accountId = accountId;
    name = "bot-" + accountId;
    heartbeat();
  }

  public void login() {
    wantsToPlay = true;
    ticket = null;
    connect();
  }

  public void present(Ticket shown) {
    abandonSocket();
    socket = world.connectToProxy(shown.getProxyName(), onLoopback, new Receiver());
    send(
        LoginRequest.newBuilder()
            .setProtocolVersion(Frames.PROTOCOL_VERSION)
            .setOid(shown.getOid())
            .setTicketSecret(shown.getSecret())
            .setAcceptsTransfer(acceptsTransfer)
            .build());
  }

  public void logout() {
    wantsToPlay = false;
    if (isPlaying()) {
      send(Logout.getDefaultInstance());
    } else {
      dropLink();
    }
  }

  public void dropLink() {
    if (socket != null) {
      socket.hangUp();
      onLinkLost();
    }
  }

  public void send(MessageLite message) {
    Objects.requireNonNull(socket).write(message);
  }

  public void walk(double vx, double vz) {
    move(motion.headed(new Point(vx, 0, vz), world.time.nowMs()));
  }

  public void move(Motion next) {
    motion = next;
    send(Move.newBuilder().setMotion(next.toWire()).setCorrection(correction).build());
  }

  public void teleport(double x, double z) {
    command("/setloc " + Math.round(x * 1000) + " 0 " + Math.round(z * 1000));
  }

  /** Returns its id. */
  public int command(String text) {
    send(Command.newBuilder().setId(++commands).setText(text).build());
    return commands;
  }

  /** Sends an extension message that asks for an answer. Returns its id. */
  public int message(String type, Map<String, ?> fields) {
    send(
        Extension.newBuilder()
            .setType(type)
            .setId(++commands)
            .putAllFields(Data.encodeFields(fields))
            .build());
    return commands;
  }

  public int commandCount() {
    return commands;
  }

  public void say(String text) {
    send(Chat.newBuilder().setText(text).build());
  }

  /** Every line that it has heard or been told. */
  public List<String> heard() {
    return all(Chat.class).stream().map(Chat::getText).toList();
  }

  /** Its own, private ones included. */
  public Map<String, Object> properties() {
    return Data.decodeFields(view.ownProperties());
  }

  public boolean isPlaying() {
    return welcome != null;
  }

  public boolean wantsToPlay() {
    return wantsToPlay;
  }

  public long oid() {
    return oid;
  }

  public Motion motion() {
    return motion;
  }

  public Point position() {
    return motion.positionAt(world.time.nowMs());
  }

  public <M> List<M> all(Class<M> type) {
    return received.stream().filter(type::isInstance).map(type::cast).toList();
  }

  private void connect() {
    abandonSocket();
    socket = world.connectToLogin(onLoopback, new Receiver());
    send(
        ticket == null
            ? SignIn.newBuilder()
                .setProtocolVersion(Frames.PROTOCOL_VERSION)
                .setAccountId(accountId)
                .setToken(token)
                .setBotKey(botKey)
                .build()
            : resumeRequest(ticket));
  }

  private static Resume resumeRequest(Ticket ticket) {
    return Resume.newBuilder()
        .setProtocolVersion(Frames.PROTOCOL_VERSION)
        .setOid(ticket.getOid())
        .setResumeToken(ticket.getResumeToken())
        .build();
  }

  private void abandonSocket() {
    if (socket != null) {
      socket.hangUp();
    }
    welcome = null;
    heardMs = world.time.nowMs();
  }

  protected void onLinkLost() {
    socket = null;
    welcome = null;
    world.time.after(
        200 + world.random.nextInt(800),
        () -> {
          if (wantsToPlay && resumes && socket == null) {
            connect();
          }
        });
  }

  private void heartbeat() {
    if (socket != null && resumes && world.time.nowMs() - heardMs > ANSWER_TIMEOUT_MS) {
      dropLink();
    } else if (isPlaying()) {
      send(Ping.getDefaultInstance());
    }
    world.time.after(2000, this::heartbeat);
  }

  private void handle(MessageLite message) {
    received.add(message);
    if (message instanceof CharacterList list) {
      send(
          list.getCharactersCount() == 0
              ? CreateCharacter.newBuilder().setName(name).putAllProperties(chosen).build()
              : SelectCharacter.newBuilder().setOid(list.getCharacters(0).getOid()).build());
    } else if (message instanceof Ticket issued) {
      ticket = issued;
      oid = issued.getOid();
      wantsToPlay &= !keepsTicket;
      if (!keepsTicket) {
        present(issued);
      }
    } else if (message instanceof LoginResponse response && response.getOk()) {
      welcome = response;
      motion = Motion.fromWire(response.getMotion());
      correction = response.getCorrection();
      view.reset();
    } else if (message instanceof PropertyChange change) {
      view.apply(change);
    } else if (message instanceof Transfer) {
      new TransferRequest().start();
    } else if (message instanceof Correction corrected) {
      motion = Motion.fromWire(corrected.getMotion());
      correction = corrected.getNumber();
    } else if (message instanceof Refusal refusal && !isPlaying()) {
      wantsToPlay &= refusal.getReason() == Reason.UNAVAILABLE;
      dropLink();
    } else if (message instanceof Goodbye goodbye) {
      wantsToPlay &= goodbye.getReason() != Reason.SUPERSEDED;
    }
  }

  /** Asks login for a ticket, and plays on unless it gets one. */
  private final class TransferRequest implements SimSocket.Peer {
    private final @Nullable SimSocket playing = socket;
    private final SimSocket login = world.connectToLogin(onLoopback, this);

    void start() {
      login.write(resumeRequest(Objects.requireNonNull(ticket)));
    }

    @Override
    public void onFrame(MessageType type, ByteBuf payload) {
      login.hangUp();
      if (type == MessageType.TICKET && socket == playing && wantsToPlay) {
        handle(type.parse(payload));
      }
    }

    @Override
    public void onClosed() {}
  }

  protected final class Receiver implements SimSocket.Peer {
    public Receiver() {}

    @Override
    public void onFrame(MessageType type, ByteBuf payload) {
      heardMs = world.time.nowMs();
      if (type == MessageType.PERCEPTION) {
        view.read(payload);
      } else if (type != MessageType.PONG) {
        handle(type.parse(payload));
      }
    }

    @Override
    public void onClosed() {
      onLinkLost();
    }
  }
}
