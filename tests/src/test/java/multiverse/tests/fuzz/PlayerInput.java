package multiverse.tests.fuzz;

import com.google.common.base.Verify;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.sql.SQLException;
import java.util.List;
import multiverse.settings.Settings;
import multiverse.simulation.harness.SimClient;
import multiverse.simulation.harness.SimWorld;
import multiverse.wire.Frames;
import multiverse.wire.MessageType;
import multiverse.wire.WireException;

/** Well-formed frames from a player, through the real roles, which must serve a bystander still. */
final class PlayerInput implements Decoder {
  /** A new world costs as much as hundreds of inputs, and an old one grows. */
  private static final int INPUTS_PER_WORLD = 500;

  private SimWorld world;
  private SimClient player;
  private SimClient bystander;
  private int inputs;

  @Override
  public void decode(byte[] input) throws SQLException {
    if (inputs++ % INPUTS_PER_WORLD == 0) {
      startWorld();
    }
    if (!player.isPlaying()) {
      player.login();
      world.runUntil(player::isPlaying);
    }
    ByteBuf frames = Unpooled.wrappedBuffer(input);
    try {
      while (Frames.read(frames, Frames.MAX_CLIENT_FRAME_BYTES, this::send)) {}
    } catch (WireException refused) {
      // The frames before it are on their way.
    }
    world.run(50);
    Verify.verify(bystander.isPlaying() && bystander.ask("/who").getOk());
    bystander.received.clear();
    player.received.clear();
  }

  @Override
  public List<byte[]> seeds() {
    return new NativeFrames().seeds();
  }

  private void send(int typeNumber, ByteBuf payload, int frameBytes) {
    MessageType type = MessageType.withNumber(typeNumber);
    if (type != null) {
      player.send(type.parse(payload));
    }
  }

  private void startWorld() throws SQLException {
    if (world != null) {
      world.close();
    }
    world = new SimWorld(1, SimWorld.EMPTY, Settings.DEFAULTS).start(1, 2);
    bystander = world.clientAt(0, 0);
    player = world.clientAt(5, 0);
    bystander.resumes = false;
    player.resumes = false;
  }
}
