package multiverse.simulation.roles.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.MessageLite;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import multiverse.app.simulation.SimSocket;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.protocol.LoginResponse;
import multiverse.protocol.Reason;
import multiverse.protocol.Refusal;
import multiverse.protocol.Spectate;
import multiverse.settings.Settings;
import multiverse.simulation.harness.SimClient;
import multiverse.simulation.harness.SimWorld;
import multiverse.wire.Frames;
import multiverse.wire.MessageType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What a proxy accepts as a spectator's camera. */
class CameraTest {
  private static final long START_MS = 1_800_000_000_000L;

  private final SimWorld world =
      new SimWorld(1, SimWorld.EMPTY, Settings.DEFAULTS, START_MS).start(1, 1);

  static Stream<Motion> impossibleCameras() {
    return Stream.of(
        new Motion(0, 0, 0, 1000, 0, 0, 0, -1_000_000_000_000_000L),
        new Motion(0, 0, 0, 0, 0, -1000, 0, Long.MAX_VALUE),
        new Motion(0, 0, 0, 0, 0, 1000, 0, Long.MIN_VALUE),
        new Motion(0, 0, 0, 0, 1000, 0, 0, 0),
        new Motion(Integer.MAX_VALUE, 0, 0, 0, 0, 0, 0, START_MS),
        new Motion(0, 0, 0, 5_000_000, 0, 0, 0, START_MS));
  }

  @AfterEach
  void close() throws Exception {
    world.close();
  }

  @ParameterizedTest
  @MethodSource("impossibleCameras")
  void aSpectatorWithAnImpossibleCameraIsRefused(Motion camera) {
    List<MessageLite> answers = new ArrayList<>();
    SimSocket.Peer peer =
        new SimSocket.Peer() {
          @Override
          public void onFrame(MessageType type, ByteBuf payload) {
            answers.add(type.parse(payload));
          }

          @Override
          public void onClosed() {}
        };
    world
        .connectToProxy("proxy_1", true, peer)
        .write(
            Spectate.newBuilder()
                .setProtocolVersion(Frames.PROTOCOL_VERSION)
                .setCamera(camera.toWire())
                .build());
    world.run(500);

    assertThat(answers).hasSize(1);
    LoginResponse answer = (LoginResponse) answers.get(0);
    assertThat(answer.getReason()).isEqualTo(Reason.BAD_REQUEST);
    assertThat(answer.getText()).contains("camera");
  }

  @ParameterizedTest
  @MethodSource("impossibleCameras")
  void anImpossibleMoveLeavesTheCameraWhereItWas(Motion camera) {
    SimClient player = world.clientAt(0, 0);
    SimClient spectator = world.client();
    spectator.spectate(Point.ORIGIN);
    world.run(500);
    spectator.move(camera);
    world.run(500);

    assertThat(spectator.last(Refusal.class).getReason()).isEqualTo(Reason.BAD_REQUEST);
    assertThat(spectator.sees(player)).isTrue();
  }

  @Test
  void aCameraMayFly() {
    SimClient player = world.clientAt(1000, 0);
    SimClient spectator = world.client();
    spectator.spectate(Point.ORIGIN);
    world.run(500);
    spectator.walk(200, 0);
    world.run(5000);

    assertThat(spectator.sees(player)).isTrue();
  }
}
