package multiverse.simulation.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.MessageLite;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import multiverse.app.simulation.SimPlayer;
import multiverse.cluster.messages.Census;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.protocol.CommandReply;
import multiverse.protocol.Extension;
import multiverse.protocol.FootprintChange;
import multiverse.protocol.FootprintUpdate;
import multiverse.protocol.LoginResponse;
import multiverse.protocol.Spectate;
import multiverse.wire.Audiences;
import multiverse.wire.Data;
import multiverse.wire.Frames;

/** A simulated player that a test can also wait for, look into and have misbehave. */
public final class SimClient extends SimPlayer {
  public final SimView view;

  private final SimWorld world;

  SimClient(SimWorld world, long accountId) {
    this(world, accountId, new SimView());
  }

  private SimClient(SimWorld world, long accountId, SimView view) {
    super(world, accountId, view);
    this.world = world;
    this.view = view;
  }

  /** Another client of the same account and character. */
  public SimClient twin() {
    return new SimClient(world, accountId);
  }

  public void spectate(Point from) {
    socket = world.connectToProxy("proxy_1", onLoopback, new Receiver());
    send(
        Spectate.newBuilder()
            .setProtocolVersion(Frames.PROTOCOL_VERSION)
            .setBotKey(botKey)
            .setToken(token)
            .setCamera(Motion.standing(from, 0, 0).toWire())
            .build());
  }

  /** Loses the link in a way that the server cannot notice. */
  public void vanish() {
    socket.vanish();
    socket = null;
    onLinkLost();
  }

  public void setReading(boolean reading) {
    socket.setReading(reading);
  }

  public CommandReply ask(String text) {
    int id = command(text);
    world.runUntil(() -> all(CommandReply.class).stream().anyMatch(reply -> reply.getId() == id));
    return last(CommandReply.class);
  }

  /** Sends an extension message, and waits for its answer. */
  public Extension request(String type, Map<String, ?> fields) {
    int id = message(type, fields);
    world.runUntil(() -> all(Extension.class).stream().anyMatch(answer -> answer.getId() == id));
    return all(Extension.class).stream()
        .filter(answer -> answer.getId() == id)
        .findAny()
        .orElseThrow();
  }

  public boolean sees(SimClient other) {
    return view.entity(other.oid()) != null;
  }

  public <M> M last(Class<M> type) {
    List<M> all = all(type);
    assertThat(all).as("%s received by %s", type.getSimpleName(), name).isNotEmpty();
    return all.get(all.size() - 1);
  }

  public Map<String, Object> propertiesOf(long other) {
    return Data.decodeFields(view.entity(other).appearance().getPropertiesMap());
  }

  public boolean maySee(Census.Entry entry) {
    return Audiences.admits(entry.getAudience(), entry.getAppearance().getOid(), oid());
  }

  /** What its present link has told it of footprints that differ from the map. */
  public Collection<FootprintChange> footprintChanges() {
    Map<Long, FootprintChange> changes = new TreeMap<>();
    long instance = 0;
    for (MessageLite message : received) {
      if (message instanceof LoginResponse) {
        changes.clear();
      } else if (message instanceof FootprintUpdate update) {
        if (update.getInstance() != instance) {
          instance = update.getInstance();
          changes.clear();
        }
        update.getChangesList().forEach(change -> changes.put(change.getOid(), change));
        update.getDroppedOidsList().forEach(changes::remove);
      }
    }
    return changes.values();
  }
}
