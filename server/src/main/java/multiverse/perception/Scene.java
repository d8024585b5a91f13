package multiverse.perception;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import multiverse.messages.Placement;
import multiverse.messages.Speech;
import multiverse.protocol.Appearance;
import multiverse.replica.BlockSource;
import multiverse.replica.FeedListener;
import org.jspecify.annotations.Nullable;

/**
 * A shard's copy of the world near its viewers. Time passes in rounds: each takes a picture of the
 * scene, from which some of the viewers are then served.
 */
public final class Scene implements FeedListener {
  /** An entity that is gone, and whose handle some viewer may still hold. */
  record Departure(int handle, long round) {}

  final Layout layout = new Layout();
  final Tiles tiles;

  /** Those since the round that the layout's changes start from. */
  final IntArrayList recentlyDeparted = new IntArrayList();

  /** Entities with a perception radius of their own. They are not in the layout. */
  final Landmarks landmarks = new Landmarks();

  /** The last round that is the first without some landmark. */
  long landmarkGoneRound;

  public final ChatLog chat = new ChatLog();
  public final PropertyChanges properties = new PropertyChanges();

  private final Long2ObjectMap<Sighting> byOid = new Long2ObjectOpenHashMap<>();
  private final List<@Nullable Sighting> byHandle = new ArrayList<>();

  private final BitSet handlesInUse = new BitSet();
  private final ArrayDeque<Departure> departures = new ArrayDeque<>();

  public Scene(BlockSource source) {
    tiles = new Tiles(source);
  }

  @Override
  public void onAppear(Appearance appearance, Placement placement) {
    int handle = handlesInUse.nextClearBit(0);
    handlesInUse.set(handle);
    Sighting sighting = new Sighting(handle, appearance, placement, nextRound());
    if (handle == byHandle.size()) {
      byHandle.add(null);
    }
    byHandle.set(handle, sighting);
    byOid.put(appearance.getOid(), sighting);
    if (sighting.isLandmark()) {
      landmarks.add(sighting);
    } else {
      layout.place(sighting, /* leapt= */ true);
    }
  }

  @Override
  public void onMove(long oid, Placement placement) {
    Sighting sighting = byOid.get(oid);
    boolean changesInstance = placement.getInstance() != sighting.instance;
    sighting.moveTo(placement, nextRound());
    if (!sighting.isLandmark()) {
      layout.place(sighting, changesInstance);
    }
  }

  @Override
  public void onProperties(Appearance appearance) {
    properties.add(byOid.get(appearance.getOid()), appearance, nextRound());
  }

  @Override
  public void onVanish(long oid) {
    properties.remove(byOid.get(oid));
    Sighting sighting = byOid.remove(oid);
    if (sighting.isLandmark()) {
      landmarks.remove(sighting);
      landmarkGoneRound = nextRound();
    } else {
      layout.remove(sighting.handle);
    }
    int handle = sighting.handle;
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
    layout.rebuild(tiles, nowMs, sinceRound);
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
    tiles.dropUnused();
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

  @Nullable Sighting withHandle(int handle) {
    return byHandle.get(handle);
  }

  private long nextRound() {
    return layout.round + 1;
  }
}
