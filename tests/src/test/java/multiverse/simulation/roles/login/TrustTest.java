package multiverse.simulation.roles.login;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.MessageLite;
import io.netty.buffer.ByteBuf;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import multiverse.app.simulation.SimSocket;
import multiverse.game.accounts.AccountTable;
import multiverse.geometry.Point;
import multiverse.protocol.Challenge;
import multiverse.protocol.ChallengeRequest;
import multiverse.protocol.CharacterList;
import multiverse.protocol.Goodbye;
import multiverse.protocol.LoginResponse;
import multiverse.protocol.Reason;
import multiverse.protocol.Refusal;
import multiverse.protocol.SignIn;
import multiverse.protocol.Spectate;
import multiverse.settings.Settings;
import multiverse.simulation.harness.SimClient;
import multiverse.simulation.harness.SimWorld;
import multiverse.tests.harness.Attributes;
import multiverse.wire.Frames;
import multiverse.wire.KeyProof;
import multiverse.wire.MessageType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Who gets an operator's rights without an account. */
class TrustTest {
  private static final String KEY = "sesame";

  private SimWorld world;

  /** A connection from another host. */
  private final class Caller implements SimSocket.Peer {
    private final List<MessageLite> answers = new ArrayList<>();
    private final SimSocket socket;

    Caller(boolean toProxy) {
      socket =
          toProxy
              ? world.connectToProxy("proxy_1", false, this)
              : world.connectToLogin(false, this);
    }

    MessageLite ask(MessageLite request) {
      answers.clear();
      socket.write(request);
      world.runUntil(() -> !answers.isEmpty());
      return answers.get(0);
    }

    ByteString prove(String key) {
      return KeyProof.of(key, ((Challenge) ask(ChallengeRequest.getDefaultInstance())).getNonce());
    }

    MessageLite signIn(ByteString proof) {
      return ask(
          SignIn.newBuilder()
              .setProtocolVersion(Frames.PROTOCOL_VERSION)
              .setBotKeyProof(proof)
              .build());
    }

    boolean spectates(ByteString proof) {
      return ((LoginResponse)
              ask(
                  Spectate.newBuilder()
                      .setProtocolVersion(Frames.PROTOCOL_VERSION)
                      .setBotKeyProof(proof)
                      .build()))
          .getOk();
    }

    @Override
    public void onFrame(MessageType type, ByteBuf payload) {
      if (type != MessageType.PERCEPTION) {
        answers.add(type.parse(payload));
      }
    }

    @Override
    public void onClosed() {}
  }

  @AfterEach
  void close() throws SQLException {
    world.close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aWorldWithAKeyAsksEveryAddressForIt(boolean onLoopback) {
    start(KEY);
    assertThat(admitted(onLoopback, "")).containsOnly(false);
    assertThat(admitted(onLoopback, "wrong")).containsOnly(false);
    assertThat(admitted(onLoopback, KEY)).containsOnly(true);
    assertThat(Attributes.counts(world.login.role().mbean(), "RefusalsByReason"))
        .containsEntry("not_trusted", 2L);
  }

  @Test
  void theFirstPasswordAccountEndsTrustInLoopbackAtOnce() {
    start("");
    assertThat(admitted(false, "")).containsOnly(false);
    assertThat(admitted(true, "")).containsOnly(true);
    assertThat(admitted(true, "another world's key")).containsOnly(true);

    AccountTable.create(world.store.db(), -1, "ann", "", false);
    assertThat(admitted(true, "")).containsOnly(false);
  }

  @Test
  void anOutageOfTheDatabaseDoesNotBringThatTrustBack() {
    start("");
    AccountTable.create(world.store.db(), -1, "ann", "", false);
    world.run(6000);
    world.store.down = true;
    assertThat(admitted(true, "")).containsOnly(false);
  }

  @Test
  void aProofHoldsOnlyForItsKeyAndItsConnection() {
    start(KEY);
    Caller bot = new Caller(false);
    ByteString overheard = bot.prove(KEY);
    assertThat(bot.signIn(overheard)).isInstanceOf(CharacterList.class);
    Caller spectator = new Caller(true);
    assertThat(spectator.spectates(spectator.prove(KEY))).isTrue();

    Caller replayer = new Caller(false);
    Caller guesser = new Caller(false);
    replayer.prove(KEY);
    assertThat(
            List.of(
                replayer.signIn(overheard),
                guesser.signIn(guesser.prove("a guess")),
                new Caller(false).signIn(overheard),
                new Caller(false).signIn(KeyProof.of(KEY, ByteString.EMPTY))))
        .allSatisfy(
            answer -> assertThat(((Refusal) answer).getReason()).isEqualTo(Reason.NOT_TRUSTED));
    Caller watcher = new Caller(true);
    watcher.prove(KEY);
    assertThat(watcher.spectates(overheard)).isFalse();
  }

  @Test
  void aConnectionGetsOneChallenge() {
    start(KEY);
    Caller caller = new Caller(false);
    caller.prove(KEY);
    assertThat(caller.ask(ChallengeRequest.getDefaultInstance())).isInstanceOf(Goodbye.class);
  }

  private void start(String key) {
    world =
        new SimWorld(1, SimWorld.EMPTY, Settings.DEFAULTS.with("multiverse.bot_key", key, "test"))
            .start(1, 1);
  }

  /** Whether a login by number, and a spectator, get in. */
  private List<Boolean> admitted(boolean onLoopback, String key) {
    SimClient player = world.client();
    SimClient spectator = world.client();
    for (SimClient client : List.of(player, spectator)) {
      client.onLoopback = onLoopback;
      client.botKey = key;
    }
    player.login();
    spectator.spectate(Point.ORIGIN);
    world.run(200);
    return List.of(player.isPlaying(), spectator.isPlaying());
  }
}
