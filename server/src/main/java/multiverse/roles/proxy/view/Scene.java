package multiverse.roles.proxy.view;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import multiverse.cluster.messages.Placement;
import multiverse.cluster.messages.Speech;
import multiverse.cluster.replication.BlockSource;
import multiverse.cluster.replication.FeedListener;
import multiverse.protocol.Appearance;
import org.jspecify.annotations.Nullable;

/**
 * A shard's copy of the world near its viewers. Time passes in rounds: each takes a picture of the
 * scene, from which some of the viewers are then served.
 */
public final class Scene implements FeedListener {
  /** An entity that is gone, and whose handle some viewer may still hold. */
  record Departure(int handle, long round) {}

  final SceneLayout layout = new SceneLayout();
  final WatchedBlocks blocks;

  /** Those since the round that the layout's changes start from. */
  final IntArrayList recentlyDeparted = new IntArrayList();

  /** Entities with a perception radius of their own. They are not in the layout. */
  final Landmarks landmarks = new Landmarks();

  /** The last round that is the first without some landmark. */
  long landmarkGoneRound;

  public final ChatLog chat = new ChatLog();
  public final PropertyChanges properties = new PropertyChanges();

  private final Long2ObjectMap<ReplicatedEntity> byOid = new Long2ObjectOpenHashMap<>();
  private final List<@Nullable ReplicatedEntity> byHandle = new ArrayList<>();

  private final BitSet handlesInUse = new BitSet();
  private final ArrayDeque<Departure> departures = new ArrayDeque<>();

  public Scene(BlockSource source) {
    blocks = new WatchedBlocks(source);
  }

  @Override
  public void onAppear(Appearance appearance, Placement placement) {
    int handle = handlesInUse.nextClearBit(0);
    handlesInUse.set(handle);
    ReplicatedEntity entity = new ReplicatedEntity(handle, appearance, placement, nextRound());
    if (handle == byHandle.size()) {
      byHandle.add(null);
    }
    byHandle.set(handle, entity);
    byOid.put(appearance.getOid(), entity);
    if (entity.isLandmark()) {
      landmarks.add(entity);
    } else {
      layout.place(entity, /* leapt= */ true);
    }
  }

  @Override
  public void onMove(long oid, Placement placement) {
    ReplicatedEntity entity = byOid.get(oid);
    boolean changesInstance = placement.getInstance() != entity.instance;
    entity.moveTo(placement, nextRound());
    if (!entity.isLandmark()) {
      layout.place(entity, changesInstance);
    }
  }

  @Override
  public void onProperties(Appearance appearance) {
    properties.add(byOid.get(appearance.getOid()), appearance, nextRound());
  }

  @Override
  public void onVanish(long oid) {
    properties.remove(byOid.get(oid));
    ReplicatedEntity entity = byOid.remove(oid);
    if (entity.isLandmark()) {
      landmarks.remove(entity);
      landmarkGoneRound = nextRound();
    } else {
      layout.remove(entity.handle);
    }
    int handle = entity.handle;
    byHandle.set(handle, null);
    departures.add(new Departure(handle, nextRound()));
  }

  @Override
  public void onSpeech(long instance, Speech speech) {
    chat.add(nextRound(), instance, speech);
  }

  /**
   * Starts a round, and returns its number. Viewers that were last served in {@code sinceRound} get
   * shared bytes; any others cost more.
   */
  public long startRound(long nowMs, long sinceRound) {
    layout.rebuild(blocks, nowMs, sinceRound);
    recentlyDeparted.clear();
    for (Iterator<Departure> latest = departures.descendingIterator(); latest.hasNext(); ) {
      Departure departure = latest.next();
      if (departure.round <= sinceRound) {
        break;
      }
      recentlyDeparted.add(departure.handle);
    }
    return layout.round;
  }

  /**
   * Frees the blocks, handles and chat that none of these viewers, which are all, can still need.
   */
  public void tidy(Collection<Viewer> viewers) {
    blocks.dropUnused();
    long servedRound =
        viewers.stream().mapToLong(viewer -> viewer.servedRound).min().orElse(Long.MAX_VALUE);
    long heardRound =
        viewers.stream().mapToLong(viewer -> viewer.heardRound).min().orElse(Long.MAX_VALUE);
    while (!departures.isEmpty() && departures.getFirst().round <= servedRound) {
      handlesInUse.clear(departures.removeFirst().handle);
    }
    chat.dropThrough(heardRound);
    properties.dropThrough(servedRound);
  }

  public int entityCount() {
    return byOid.size();
  }

  public int handleCount() {
    return handlesInUse.cardinality();
  }

  @Nullable ReplicatedEntity withHandle(int handle) {
    return byHandle.get(handle);
  }

  private long nextRound() {
    return layout.round + 1;
  }
}
