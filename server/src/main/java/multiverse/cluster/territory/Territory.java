package multiverse.cluster.territory;

import it.unimi.dsi.fastutil.HashCommon;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import multiverse.cluster.messages.BlockKey;
import multiverse.cluster.messages.TerritoryRecord;

/**
 * One version of the division of the terrain. There are 16 zones, dealt in runs to the world
 * managers that are not draining: two meet at x = 0, four take a quadrant each, and more share each
 * quadrant in squares of 512 m. An instance lies whole in one zone.
 */
public final class Territory {
  public static final int ZONES = 16;
  public static final Territory NONE = new Territory(TerritoryRecord.getDefaultInstance());

  private final TerritoryRecord record;
  private final List<String> holders;

  public Territory(TerritoryRecord record) {
    this.record = record;
    List<String> staying =
        record.getManagersList().stream()
            .filter(id -> !record.getDrainingList().contains(id))
            .toList();
    holders = staying.isEmpty() ? record.getManagersList() : staying;
  }

  public TerritoryRecord toWire() {
    return record;
  }

  public long version() {
    return record.getVersion();
  }

  /** The ids of all whose entities and batches count, draining or not. */
  public List<String> managers() {
    return record.getManagersList();
  }

  public boolean includes(String managerId) {
    return record.getManagersList().contains(managerId);
  }

  public boolean givesTerrainTo(String managerId) {
    return holders.contains(managerId);
  }

  /** The owner's id. There must be a world manager. */
  public String ownerOf(BlockKey block) {
    return ownerOfZone(zoneOf(block));
  }

  public String ownerAt(long instance, double xM, double zM) {
    return ownerOf(BlockKey.at(instance, xM, zM));
  }

  /** The ids of those who have, in a later territory, what this one gives to a world manager. */
  public Set<String> heirsOf(String managerId, Territory later) {
    return IntStream.range(0, holders.isEmpty() || later.holders.isEmpty() ? 0 : ZONES)
        .filter(zone -> ownerOfZone(zone).equals(managerId))
        .mapToObj(later::ownerOfZone)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** A world manager's terrain in words. */
  public String describe(String managerId) {
    int[] zones =
        IntStream.range(0, holders.isEmpty() ? 0 : ZONES)
            .filter(zone -> ownerOfZone(zone).equals(managerId))
            .toArray();
    if (zones.length == 0 || zones.length == ZONES) {
      return zones.length == 0 ? "nothing" : "everywhere";
    }
    String half = zones[0] < ZONES / 2 ? "x < 0" : "x >= 0";
    if (zones.length == ZONES / 2) {
      return half;
    }
    if (zones.length == ZONES / 4 && zones[0] % 4 == 0) {
      return half + (zones[0] % 8 == 0 ? ", z < 0" : ", z >= 0");
    }
    return "zones %d to %d of %d".formatted(zones[0] + 1, zones[zones.length - 1] + 1, ZONES);
  }

  private String ownerOfZone(int zone) {
    return holders.get(zone * holders.size() / ZONES);
  }

  private static int zoneOf(BlockKey block) {
    if (block.instance() != 0) {
      return Math.floorMod(HashCommon.murmurHash3(block.instance()), ZONES);
    }
    return (block.x() >= 0 ? 8 : 0)
        | (block.z() >= 0 ? 4 : 0)
        | (block.x() & 2)
        | ((block.z() & 2) >> 1);
  }
}
