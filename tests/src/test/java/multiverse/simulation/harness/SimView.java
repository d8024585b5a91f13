package multiverse.simulation.harness;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import multiverse.app.simulation.ClientView;
import multiverse.cluster.messages.Census;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.wire.PerceptionReader;

/** A client's view, with a record of who entered and left it. */
public final class SimView extends ClientView {
  public final List<Long> enters = new ArrayList<>();
  public final List<Long> leaves = new ArrayList<>();
  public final List<Integer> entersByFrame = new ArrayList<>();

  /** Is shown each entity that enters or moves. */
  public Consumer<PerceptionReader.Seen> onSight = seen -> {};

  public int settledCount;
  public long bytes;

  /** Checks the view, own entity included, against what the world managers hold. */
  public void assertMatches(Map<Long, Census.Entry> truth, Point from, double rangeM, long nowMs) {
    assertThat(truth.keySet()).as("entities that exist").containsAll(oids());
    truth.forEach(
        (oid, entry) -> {
          Point actual = Motion.fromWire(entry.getMotion()).positionAt(nowMs);
          double distanceM = from.groundDistanceTo(actual);
          PerceptionReader.Seen seen = entity(oid);
          if (seen == null) {
            assertThat(distanceM)
                .as("distance to %s, which is not in view", oid)
                .isGreaterThan(rangeM);
          } else {
            assertThat(distanceM)
                .as("distance to %s, which is in view", oid)
                .isLessThanOrEqualTo(rangeM * 1.05);
            assertThat(seen.trajectory().legAt(nowMs))
                .as("motion of %s", oid)
                .isEqualTo(Motion.fromWire(entry.getMotion()));
          }
        });
  }

  @Override
  public void read(ByteBuf payload) {
    int before = enters.size();
    bytes += payload.readableBytes();
    super.read(payload);
    entersByFrame.add(enters.size() - before);
  }

  @Override
  public void onEnter(PerceptionReader.Seen entity) {
    assertThat(entity(entity.oid())).as("an entity in view twice").isNull();
    super.onEnter(entity);
    enters.add(entity.oid());
    onSight.accept(entity);
  }

  @Override
  public void onChange(PerceptionReader.Seen entity) {
    onSight.accept(entity);
  }

  @Override
  public void onLeave(PerceptionReader.Seen entity) {
    super.onLeave(entity);
    leaves.add(entity.oid());
  }

  @Override
  public void onSettled() {
    settledCount++;
  }
}
