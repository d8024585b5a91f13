package multiverse.edge.classic;

import io.netty.buffer.ByteBuf;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.Map;
import multiverse.geometry.Motion;
import multiverse.geometry.Route;
import multiverse.protocol.Extension;
import multiverse.protocol.MobPath;
import multiverse.server.network.ClassicMessages;
import multiverse.time.Clock;
import multiverse.wire.Data;
import multiverse.wire.PerceptionReader;
import multiverse.wire.PerceptionReader.Seen;
import org.jspecify.annotations.Nullable;

/** Tells a classic client what it perceives, one frame for each record, and where scenes end. */
final class ViewTranslator implements PerceptionReader.Listener {
  private final PerceptionReader reader = new PerceptionReader(this);
  private final LongSet onPaths = new LongOpenHashSet();
  private final Clock clock;
  private final Outbox out;
  private long self;
  private @Nullable String sceneAction;

  ViewTranslator(Clock clock, Outbox out) {
    this.clock = clock;
    this.out = out;
  }

  void translate(ByteBuf perception) {
    reader.read(perception);
  }

  /** The scene ends when the view is next complete. */
  void beginScene(long self, String action) {
    this.self = self;
    sceneAction = action;
    announce("mv.SCENE_BEGIN", action);
  }

  @Override
  public void onSettled() {
    if (sceneAction != null) {
      announce("mv.SCENE_END", sceneAction);
      sceneAction = null;
    }
  }

  @Override
  public void onEnter(Seen entity) {
    out.add(
        self, ClassicMessages.APPEAR, frame -> ClassicMessages.write(entity, clock.nowMs(), frame));
    if (entity.trajectory() instanceof Route) {
      onChange(entity);
    }
  }

  /** The client would take its own motion for a correction. */
  @Override
  public void onChange(Seen entity) {
    long oid = entity.oid();
    if (entity.trajectory() instanceof Route route) {
      onPaths.add(oid);
      writePath(oid, route.toWire());
    } else if (entity.trajectory() instanceof Motion motion && oid != self) {
      if (onPaths.remove(oid)) {
        writePath(oid, MobPath.newBuilder().setStartMs(motion.startMs()).build());
      }
      out.add(oid, ClassicMessages.MOTION, frame -> ClassicMessages.write(motion, frame));
    }
  }

  @Override
  public void onLeave(Seen entity) {
    onPaths.remove(entity.oid());
    out.add(self, ClassicMessages.LEAVE, frame -> frame.putLong(entity.oid()));
  }

  private void writePath(long oid, MobPath path) {
    out.add(oid, ClassicMessages.MOB_PATH, frame -> ClassicMessages.write(path, frame));
  }

  private void announce(String type, String action) {
    Extension message =
        Extension.newBuilder()
            .setType(type)
            .putAllFields(Data.encodeFields(Map.of("action", action)))
            .build();
    out.add(self, ClassicMessages.EXTENSION, frame -> ClassicMessages.write(message, frame));
  }
}
