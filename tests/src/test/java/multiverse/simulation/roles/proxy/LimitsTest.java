package multiverse.simulation.roles.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.InetAddresses;
import com.google.protobuf.ByteString;
import com.google.protobuf.MessageLite;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import multiverse.app.simulation.SimSocket;
import multiverse.edge.link.Handshakes;
import multiverse.protocol.Chat;
import multiverse.protocol.Datum;
import multiverse.protocol.DatumList;
import multiverse.protocol.DeleteCharacter;
import multiverse.protocol.Extension;
import multiverse.protocol.Goodbye;
import multiverse.protocol.LoginRequest;
import multiverse.protocol.LoginResponse;
import multiverse.protocol.Ping;
import multiverse.protocol.Reason;
import multiverse.protocol.Refusal;
import multiverse.protocol.Resume;
import multiverse.protocol.SelectCharacter;
import multiverse.protocol.SignIn;
import multiverse.roles.proxy.ProxyMXBean;
import multiverse.settings.Settings;
import multiverse.simulation.harness.SimClient;
import multiverse.simulation.harness.SimWorld;
import multiverse.tests.harness.Attributes;
import multiverse.wire.Frames;
import multiverse.wire.MessageType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The limits of docs/limits.md that the roles keep. SessionTest has rates and stale tickets. */
class LimitsTest {
  private final SimWorld world =
      new SimWorld(
              1, SimWorld.EMPTY, Settings.DEFAULTS.with("multiverse.max_handshakes", "3", "test"))
          .start(1, 1);
  private final ProxyMXBean proxy = world.proxies.get(0).role().mbean();

  /** A connection that sends only what the test tells it to. */
  private final class Stranger implements SimSocket.Peer {
    final List<MessageLite> told = new ArrayList<>();
    final SimSocket socket;
    boolean closed;

    Stranger(boolean ofLogin) {
      socket =
          ofLogin ? world.connectToLogin(true, this) : world.connectToProxy("proxy_1", true, this);
      world.run(10);
    }

    MessageLite ask(MessageLite request) {
      told.clear();
      socket.write(request);
      world.runUntil(() -> !told.isEmpty());
      return told.get(0);
    }

    @Override
    public void onFrame(MessageType type, ByteBuf payload) {
      told.add(type.parse(payload));
    }

    @Override
    public void onClosed() {
      closed = true;
    }
  }

  @AfterEach
  void close() throws Exception {
    world.close();
  }

  @Test
  void connectionsThatDoNotLogInAreFewAndShortLived() {
    SimClient player = world.clientAt(0, 0);
    for (boolean ofLogin : List.of(true, false)) {
      List<Stranger> silent =
          List.of(new Stranger(ofLogin), new Stranger(ofLogin), new Stranger(ofLogin));
      Stranger fourth = new Stranger(ofLogin);
      assertThat(fourth.closed).isTrue();
      assertThat(fourth.told.toString()).contains("limit of 3 logins in progress");
      assertThat(world.runUntil(() -> silent.stream().allMatch(stranger -> stranger.closed)))
          .isBetween(29_000L, 31_000L);
      assertThat(silent.get(0).told.toString()).contains("HANDSHAKE_TIMEOUT");
    }
    Map<String, Long> counted = Map.of("unavailable", 1L, "handshake_timeout", 3L);
    assertThat(proxy.getDisconnectsByReason()).containsAllEntriesOf(counted);
    assertThat(Attributes.counts(world.login.role().mbean(), "DisconnectsByReason"))
        .containsAllEntriesOf(counted);
    assertThat(player.isPlaying()).isTrue();
    assertThat(world.clientAt(0, 0).isPlaying()).isTrue();
  }

  @Test
  void oneHostCannotTakeEveryPlace() {
    Handshakes places = new Handshakes("login", 100, 1);
    Function<String, Handshakes.Permit> enter = host -> places.enter(InetAddresses.forString(host));
    Handshakes.Permit first = enter.apply("192.0.2.1");
    assertThat(enter.apply("192.0.2.1").refusal()).contains("from your address");
    assertThat(enter.apply("192.0.2.2").refusal()).isNull();
    assertThat(enter.apply("2001:db8::1").refusal()).isNull();
    assertThat(enter.apply("2001:db8::2").refusal()).contains("from your address");
    first.leave();
    assertThat(enter.apply("192.0.2.1").refusal()).isNull();
  }

  @Test
  void longTextsAndDeepValuesAreRefusedAndTheLinkStays() {
    SimClient client = world.clientAt(0, 0);
    world.run(100);
    client.say("😀".repeat(1000));
    client.say("x".repeat(1001));
    assertThat(client.ask("/" + "x".repeat(1000)).getText()).contains("at most 1000 characters");
    assertThat(client.request("x".repeat(101), Map.of()).getError()).contains("at most 100");
    Datum deep = Datum.getDefaultInstance();
    for (int depth = 0; depth < 16; depth++) {
      deep = Datum.newBuilder().setList(DatumList.newBuilder().addItems(deep)).build();
    }
    client.send(Extension.newBuilder().setType("t").putFields("v", deep).build());
    world.run(100);

    assertThat(client.last(Extension.class).getError()).contains("nested more than 16 deep");
    assertThat(client.last(Refusal.class).getText()).contains("at most 1000 characters");
    assertThat(client.heard()).containsExactly("😀".repeat(1000));
    assertThat(proxy.getRefusalsByReason()).isEqualTo(Map.of("bad_request", 4L));
    assertThat(client.isPlaying()).isTrue();
  }

  @Test
  void noClientCanActAsAnother() {
    SimClient victim = world.clientAt(0, 0);
    SimClient rogue = world.clientAt(5, 0);
    rogue.resumes = false;
    rogue.send(Chat.newBuilder().setSender(victim.oid()).setSenderName("x").setChannel(2).build());
    rogue.send(
        Chat.newBuilder().setSender(victim.oid()).setSenderName("x").setText("hello").build());
    world.run(100);
    assertThat(victim.all(Chat.class))
        .isNotEmpty()
        .allMatch(line -> line.getSender() == rogue.oid() && line.getChannel() == 1)
        .allMatch(line -> line.getSenderName().equals(rogue.name));

    Stranger atLogin = new Stranger(true);
    atLogin.ask(
        SignIn.newBuilder()
            .setProtocolVersion(Frames.PROTOCOL_VERSION)
            .setAccountId(rogue.accountId)
            .build());
    for (MessageLite request :
        List.of(
            SelectCharacter.newBuilder().setOid(victim.oid()).build(),
            DeleteCharacter.newBuilder().setOid(victim.oid()).build(),
            Resume.newBuilder()
                .setProtocolVersion(Frames.PROTOCOL_VERSION)
                .setOid(victim.oid())
                .setResumeToken(rogue.ticket.getResumeToken())
                .build())) {
      assertThat(atLogin.ask(request)).isInstanceOf(Refusal.class);
    }

    LoginRequest.Builder forged =
        LoginRequest.newBuilder().setProtocolVersion(Frames.PROTOCOL_VERSION).setOid(victim.oid());
    for (ByteString secret : List.of(ByteString.EMPTY, rogue.ticket.getSecret())) {
      LoginResponse answer =
          (LoginResponse) new Stranger(false).ask(forged.setTicketSecret(secret).build());
      assertThat(answer.getReason()).isEqualTo(Reason.BAD_TICKET);
    }
    rogue.send(forged.build());
    world.run(100);
    assertThat(rogue.last(Goodbye.class).getReason()).isEqualTo(Reason.BAD_REQUEST);
    assertThat(proxy.getDisconnectsByReason()).containsEntry("bad_ticket", 2L);
    assertThat(victim.all(LoginResponse.class)).hasSize(1);
    assertThat(victim.isPlaying()).isTrue();
  }

  @Test
  void anIdleClientCostsAtMost30BytesForEachKeepAlive() {
    SimClient idle = world.clientAt(0, 0);
    world.clientAt(5, 0);
    world.run(1000);
    long bytesBefore = bytes();
    long pingsBefore = proxy.getMessagesReceivedByType().getOrDefault("ping", 0L);
    world.run(60_000);
    long pings = proxy.getMessagesReceivedByType().get("ping") - pingsBefore;
    assertThat(pings).isEqualTo(60);
    assertThat(bytes() - bytesBefore).isBetween(2 * pings, 30 * pings);

    bytesBefore = bytes();
    idle.send(Ping.newBuilder().setId(Integer.MAX_VALUE).build());
    world.run(10);
    assertThat(bytes() - bytesBefore).as("with the longest id").isBetween(2L, 30L);
  }

  private long bytes() {
    return List.of(proxy.getBytesReceivedByType(), proxy.getBytesSentByType()).stream()
        .flatMap(byType -> byType.values().stream())
        .mapToLong(count -> count)
        .sum();
  }
}
