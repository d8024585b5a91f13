package multiverse.simulation.harness;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import multiverse.cluster.messages.Census;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.protocol.Datum;
import multiverse.protocol.PropertyChange;
import multiverse.wire.PerceptionReader;

/** A client's view, with a record of who entered and left it. */
public final class SimView implements PerceptionReader.Listener {
  public final List<Long> enters = new ArrayList<>();
  public final List<Long> leaves = new ArrayList<>();
  public final List<Integer> entersByFrame = new ArrayList<>();
  public int settledCount;
  public long bytes;

  private final Map<Long, PerceptionReader.Seen> byOid = new TreeMap<>();
  private PerceptionReader reader = new PerceptionReader(this);

  public PerceptionReader.Seen entity(long oid) {
    return byOid.get(oid);
  }

  public Set<Long> oids() {
    return byOid.keySet();
  }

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

  Map<String, Datum> ownProperties() {
    return reader.ownProperties();
  }

  void apply(PropertyChange change) {
    reader.apply(change);
  }

  void reset() {
    byOid.clear();
    reader = new PerceptionReader(this);
  }

  public void read(ByteBuf payload) {
    int before = enters.size();
    bytes += payload.readableBytes();
    reader.read(payload);
    entersByFrame.add(enters.size() - before);
  }

  @Override
  public void onEnter(PerceptionReader.Seen entity) {
    assertThat(byOid.put(entity.oid(), entity)).as("an entity in view twice").isNull();
    enters.add(entity.oid());
  }

  @Override
  public void onChange(PerceptionReader.Seen entity) {}

  @Override
  public void onLeave(PerceptionReader.Seen entity) {
    byOid.remove(entity.oid());
    leaves.add(entity.oid());
  }

  @Override
  public void onSettled() {
    settledCount++;
  }
}
