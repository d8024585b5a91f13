package multiverse.cluster.territory;

import com.google.common.primitives.Doubles;
import it.unimi.dsi.fastutil.HashCommon;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import multiverse.cluster.membership.MemberIds;
import multiverse.cluster.messages.Assignment;
import multiverse.cluster.messages.BlockKey;
import multiverse.cluster.messages.TerritoryRecord;

/**
 * One version of the division of the terrain. Each world manager that is not draining has one
 * rectangle of the main world, and some whole instances. A border may run through a block.
 */
public final class Territory {
  public static final Territory NONE = new Territory(TerritoryRecord.getDefaultInstance());

  private final TerritoryRecord record;
  private final List<String> holders;
  private final List<String> holderNames;
  private final Map<String, String> idsByName = new HashMap<>();
  private final Map<String, Rectangle> rectanglesById = new LinkedHashMap<>();
  private final Partition partition;

  public Territory(TerritoryRecord record) {
    this.record = record;
    holders = holdersOf(record);
    holderNames = holders.stream().map(MemberIds::nameOf).toList();
    holders.forEach(id -> idsByName.put(MemberIds.nameOf(id), id));
    Partition all = placing(record);
    partition = Objects.requireNonNullElse(all.only(holderNames), all);
    if (!holders.isEmpty()) {
      partition.rectangles().forEach((name, area) -> rectanglesById.put(idOf(name), area));
    }
  }

  /** Notes the places of newcomers, so that they keep them when others come and go. */
  public static TerritoryRecord withPlacesForAll(TerritoryRecord record) {
    return record.toBuilder()
        .setAssignment(record.getAssignment().toBuilder().setTerrain(placing(record).toWire()))
        .build();
  }

  public TerritoryRecord toWire() {
    return record;
  }

  public long version() {
    return record.getVersion();
  }

  public Assignment assignment() {
    return record.getAssignment();
  }

  /** The ids of all whose entities and batches count, draining or not. */
  public List<String> managers() {
    return record.getManagersList();
  }

  /** The ids of those who are given terrain. */
  public List<String> holders() {
    return holders;
  }

  public boolean includes(String managerId) {
    return record.getManagersList().contains(managerId);
  }

  public boolean givesTerrainTo(String managerId) {
    return holders.contains(managerId);
  }

  /** The parts of the main world or of an instance, by their owners' ids. */
  public Map<String, Rectangle> rectanglesOf(long instance) {
    return instance == 0
        ? Collections.unmodifiableMap(rectanglesById)
        : Map.of(ownerAt(instance, 0, 0), Rectangle.EVERYWHERE);
  }

  /** The owner's id. There must be a world manager. */
  public String ownerAt(long instance, double xM, double zM) {
    return idOf(instance == 0 ? partition.nameAt(xM, zM) : nameForInstance(instance));
  }

  /** Who is to get an entity that is filed in the block, and may stand just outside it. */
  public String ownerOf(BlockKey block, double xM, double zM) {
    Rectangle area = Rectangle.of(block);
    return ownerAt(
        block.instance(),
        Doubles.constrainToRange(xM, area.minX(), area.maxX() - 0.5),
        Doubles.constrainToRange(zM, area.minZ(), area.maxZ() - 0.5));
  }

  /** The ids of all who have a part of the block. */
  public List<String> ownersOf(BlockKey block) {
    return block.instance() == 0
        ? holders.stream().filter(id -> hasPartOf(id, block)).toList()
        : List.of(ownerAt(block.instance(), 0, 0));
  }

  public boolean hasPartOf(String managerId, BlockKey block) {
    Rectangle own = rectanglesById.get(managerId);
    return own != null
        && (block.instance() == 0
            ? own.overlaps(Rectangle.of(block))
            : hasInstance(managerId, block.instance()));
  }

  public boolean hasAllOf(String managerId, BlockKey block) {
    Rectangle own = rectanglesById.get(managerId);
    return own != null
        && (block.instance() == 0
            ? own.covers(Rectangle.of(block))
            : hasInstance(managerId, block.instance()));
  }

  /** As at a block's edge, an entity may go a few steps over a border before it is handed off. */
  public boolean mayKeep(String managerId, BlockKey block, double xM, double zM) {
    Rectangle own = rectanglesById.get(managerId);
    return own != null
        && hasPartOf(managerId, block)
        && (own.holds(xM, zM, BlockKey.PAD_M) || ownerOf(block, xM, zM).equals(managerId));
  }

  /** The ids of those who have, in a later territory, what this one gives to a world manager. */
  public Set<String> heirsOf(String managerId, Territory later) {
    Rectangle own = rectanglesById.get(managerId);
    return later.rectanglesById.entrySet().stream()
        .filter(heir -> own != null && own.overlaps(heir.getValue()))
        .map(Map.Entry::getKey)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** A world manager's part of the main world, in words. */
  public String describe(String managerId) {
    Rectangle own = rectanglesById.get(managerId);
    return own == null ? "nothing" : own.describe();
  }

  /** Without the places of those who are away. */
  Partition partition() {
    return partition;
  }

  String nameForInstance(long instance) {
    String chosen = assignment().getInstancesOrDefault(instance, "");
    return idsByName.containsKey(chosen) ? chosen : hashedNameFor(instance);
  }

  /** By rendezvous hashing, so that one who comes or goes changes only its own share. */
  String hashedNameFor(long instance) {
    String best = "";
    long bestWeight = Long.MIN_VALUE;
    for (String name : holderNames) {
      long weight = HashCommon.murmurHash3(HashCommon.murmurHash3(instance) + name.hashCode());
      if (weight >= bestWeight) {
        best = name;
        bestWeight = weight;
      }
    }
    return best;
  }

  private boolean hasInstance(String managerId, long instance) {
    return ownerAt(instance, 0, 0).equals(managerId);
  }

  private String idOf(String name) {
    return Objects.requireNonNull(idsByName.get(name), "there is no world manager");
  }

  private static List<String> holdersOf(TerritoryRecord record) {
    List<String> staying =
        record.getManagersList().stream()
            .filter(id -> !record.getDrainingList().contains(id))
            .toList();
    return staying.isEmpty() ? record.getManagersList() : staying;
  }

  private static Partition placing(TerritoryRecord record) {
    return Partition.fromWire(record.getAssignment().getTerrain())
        .including(holdersOf(record).stream().map(MemberIds::nameOf).toList());
  }
}
