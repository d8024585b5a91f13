package multiverse.roles.proxy.relay;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import multiverse.cluster.replication.FootprintFeed;
import multiverse.edge.link.Client;
import multiverse.geometry.Point;
import multiverse.platform.role.RoleContext;
import multiverse.platform.role.Ticker;
import multiverse.protocol.FootprintChange;
import multiverse.protocol.FootprintUpdate;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.geom.Envelope;

/** Keeps each client of a shard up to date on how the footprints near it differ from its map. */
public final class FootprintRelay {
  /** A client that has been let in. */
  public interface Watcher {
    Client client();

    long instance();

    Point positionAt(long nowMs);
  }

  /** A client knows of every change that is this near. */
  private static final double RANGE_M = 256;

  /** All changes are gone through again when it has come this far. */
  private static final double RESCAN_M = 32;

  private static final long ROUND_MS = 100;
  private static final int MAX_FRAME_BYTES = 200_000;

  /** What one client has been told. */
  private static final class Told {
    final long instance;
    final Map<Long, FootprintChange> changes = new LinkedHashMap<>();

    /** Null if it has missed a round. */
    @Nullable Point centre;

    Told(long instance) {
      this.instance = instance;
    }
  }

  private final RoleContext context;
  private final FootprintFeed feed;
  private final Supplier<List<? extends Watcher>> watchers;
  private final Ticker rounds;
  private final Map<Watcher, Told> told = new HashMap<>();

  /** The OIDs of what has changed since the last round, by instance. */
  private final SetMultimap<Long, Long> changed = LinkedHashMultimap.create();

  public FootprintRelay(RoleContext context, Supplier<List<? extends Watcher>> watchers) {
    this.context = context;
    this.watchers = watchers;
    feed = new FootprintFeed(context);
    rounds = new Ticker(context.loop(), context.clock(), ROUND_MS, this::runRound);
  }

  public void start() {
    feed.start(
        (instance, touched) -> {
          touched.forEach(each -> changed.put(instance, each.change().getOid()));
          rounds.request();
        });
  }

  /** Rounds go on only while some footprint differs from its map. */
  private void runRound() {
    told.keySet().removeIf(watcher -> !watcher.client().isOpen());
    watchers.get().forEach(this::serve);
    changed.clear();
    if (!feed.isEmpty() || !told.isEmpty()) {
      rounds.request();
    }
  }

  private void serve(Watcher watcher) {
    long instance = watcher.instance();
    Map<Long, FootprintFeed.Located> all = feed.in(instance);
    Told last = told.get(watcher);
    if (last == null && all.isEmpty()) {
      return;
    }
    Told known = last == null || last.instance != instance ? new Told(instance) : last;
    if (watcher.client().isBehind()) {
      if (last != null) {
        last.centre = null;
      }
      return;
    }
    Point at = watcher.positionAt(context.clock().nowMs());
    Point centre = known.centre;
    Collection<Long> oids = changed.get(instance);
    if (centre == null || centre.groundDistanceTo(at) > RESCAN_M) {
      centre = at;
      known.centre = at;
      oids = Sets.union(new LinkedHashSet<>(known.changes.keySet()), all.keySet());
    }
    // A client that has left an instance is told so even if the next one has no changes.
    send(watcher.client(), known, all, oids, centre, last != null && last != known);
    if (all.isEmpty()) {
      told.remove(watcher);
    } else {
      told.put(watcher, known);
    }
  }

  private static void send(
      Client client,
      Told known,
      Map<Long, FootprintFeed.Located> all,
      Collection<Long> oids,
      Point centre,
      boolean evenIfEmpty) {
    if (oids.isEmpty() && !evenIfEmpty) {
      return;
    }
    Envelope near = new Envelope(centre.x(), centre.x(), centre.z(), centre.z());
    near.expandBy(RANGE_M + RESCAN_M);
    FootprintUpdate.Builder update = FootprintUpdate.newBuilder().setInstance(known.instance);
    int bytes = 0;
    for (long oid : oids) {
      FootprintFeed.Located located = all.get(oid);
      if (located == null || !near.intersects(located.bounds())) {
        if (known.changes.remove(oid) != null) {
          update.addDroppedOids(oid);
        }
      } else if (!located.change().equals(known.changes.put(oid, located.change()))) {
        if (bytes > MAX_FRAME_BYTES) {
          client.send(update.build());
          update.clearChanges().clearDroppedOids();
          bytes = 0;
        }
        update.addChanges(located.change());
        bytes += located.change().getSerializedSize();
      }
    }
    if (evenIfEmpty || update.getChangesCount() + update.getDroppedOidsCount() > 0) {
      client.send(update.build());
    }
  }
}
