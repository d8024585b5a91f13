package multiverse.app.simulation;

import io.netty.buffer.ByteBuf;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import multiverse.protocol.Datum;
import multiverse.protocol.PropertyChange;
import multiverse.wire.PerceptionReader;
import org.jspecify.annotations.Nullable;

/** The entities that a simulated client has been told of, its own included. */
public class ClientView implements PerceptionReader.Listener {
  private final Map<Long, PerceptionReader.Seen> byOid = new TreeMap<>();
  private PerceptionReader reader = new PerceptionReader(this);

  public PerceptionReader.@Nullable Seen entity(long oid) {
    return byOid.get(oid);
  }

  public Collection<PerceptionReader.Seen> entities() {
    return byOid.values();
  }

  public Set<Long> oids() {
    return byOid.keySet();
  }

  public void read(ByteBuf payload) {
    reader.read(payload);
  }

  @Override
  public void onEnter(PerceptionReader.Seen entity) {
    byOid.put(entity.oid(), entity);
  }

  @Override
  public void onChange(PerceptionReader.Seen entity) {}

  @Override
  public void onLeave(PerceptionReader.Seen entity) {
    byOid.remove(entity.oid());
  }

  @Override
  public void onSettled() {}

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
}
