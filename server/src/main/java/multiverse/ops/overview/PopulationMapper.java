package multiverse.ops.overview;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import multiverse.cluster.membership.MemberIds;
import multiverse.cluster.messages.BlockKey;
import multiverse.cluster.messages.Census;
import multiverse.cluster.territory.Territory;
import multiverse.geometry.Motion;
import multiverse.ops.overview.CensusResult.Arrival;
import multiverse.ops.overview.CensusResult.Resident;
import multiverse.protocol.Population;
import org.locationtech.jts.geom.Envelope;

/** Summarizes one instance of a census in a message of limited size. */
final class PopulationMapper {
  static final int MAX_DOTS = 5000;
  private static final int MAX_HAND_OFFS = 200;
  private static final int MAX_GRID_SIDE = 64;
  private static final int MIN_DENSITY_SQUARE_M = 8;
  private static final int TERRITORY_MARGIN_M = 1024;

  private final long instance;
  private final List<String> roles = new ArrayList<>(List.of(""));
  private final Population.Builder population = Population.newBuilder();

  private PopulationMapper(long instance) {
    this.instance = instance;
  }

  /**
   * Takes the hand-offs from {@code sinceMs} until the census was asked for, so none is sent twice.
   */
  static Population map(
      CensusResult censusResult, long instance, Territory territory, long sinceMs) {
    PopulationMapper mapper = new PopulationMapper(instance);
    Collection<Resident> residents = censusResult.residentsOf(instance);
    Envelope bounds = new Envelope();
    residents.forEach(
        resident ->
            bounds.expandToInclude(
                resident.motion().xMm() / 1000.0, resident.motion().zMm() / 1000.0));
    if (residents.size() <= MAX_DOTS) {
      mapper.addDots(residents);
    } else {
      mapper.addDensity(residents, bounds);
    }
    if (!territory.managers().isEmpty()) {
      bounds.expandToInclude(0, 0);
      bounds.expandBy(TERRITORY_MARGIN_M);
      mapper.addTerritories(territory, bounds);
    }
    mapper.addHandOffs(censusResult, sinceMs);
    return mapper
        .population
        .setWorldTimeMs(censusResult.askedMs())
        .setInstance(instance)
        .setEntities(residents.size())
        .setEntitiesElsewhere(censusResult.residents().size() - residents.size())
        .setIncomplete(!censusResult.isComplete())
        .addAllRoles(mapper.roles)
        .build();
  }

  private void addDots(Collection<Resident> residents) {
    Population.Dots.Builder dots = population.getDotsBuilder();
    for (Resident resident : residents) {
      Motion motion = resident.motion();
      dots.addXDm(motion.xMm() / 100)
          .addZDm(motion.zMm() / 100)
          .addVxDmPerS(motion.vxMmPerS() / 100)
          .addVzDmPerS(motion.vzMmPerS() / 100)
          .addKind(resident.appearance().getKind())
          .addHost(indexOf(resident.host()))
          .addManager(indexOf(resident.manager()));
    }
  }

  private void addDensity(Collection<Resident> residents, Envelope bounds) {
    Squares squares = Squares.covering(bounds, MIN_DENSITY_SQUARE_M);
    int[] counts = new int[squares.count()];
    residents.forEach(
        resident ->
            counts[
                squares.indexAt(
                    resident.motion().xMm() / 1000.0, resident.motion().zMm() / 1000.0)]++);
    population.setDensity(squares.toWire(counts));
  }

  private void addTerritories(Territory territory, Envelope bounds) {
    Squares squares = Squares.covering(bounds, BlockKey.SIDE_M);
    int[] owners = new int[squares.count()];
    for (int i = 0; i < owners.length; i++) {
      int column = i % squares.columns();
      int row = i / squares.columns();
      String owner =
          territory.ownerAt(
              instance,
              squares.minX() + (column + 0.5) * squares.sideM(),
              squares.minZ() + (row + 0.5) * squares.sideM());
      owners[i] = indexOf(MemberIds.nameOf(owner));
    }
    population.setTerritories(squares.toWire(owners));
    territory
        .rectanglesOf(instance)
        .forEach(
            (owner, area) ->
                population
                    .addAreasBuilder()
                    .setManager(indexOf(MemberIds.nameOf(owner)))
                    .setMinX(area.minX())
                    .setMaxX(area.maxX())
                    .setMinZ(area.minZ())
                    .setMaxZ(area.maxZ()));
  }

  private void addHandOffs(CensusResult censusResult, long sinceMs) {
    List<Arrival> fresh =
        censusResult.arrivals().stream()
            .filter(
                arrival ->
                    arrival.handOff().getTimeMs() >= sinceMs
                        && arrival.handOff().getTimeMs() < censusResult.askedMs())
            .filter(arrival -> arrival.handOff().getInstance() == instance)
            .sorted(Comparator.comparingLong(arrival -> arrival.handOff().getTimeMs()))
            .limit(MAX_HAND_OFFS)
            .toList();
    for (Arrival arrival : fresh) {
      Census.HandOff handOff = arrival.handOff();
      Resident resident = censusResult.residents().get(handOff.getOid());
      population
          .addHandOffsBuilder()
          .setName(resident == null ? "OID " + handOff.getOid() : resident.appearance().getName())
          .setX(handOff.getX())
          .setZ(handOff.getZ())
          .setTimeMs(handOff.getTimeMs())
          .setTo(indexOf(arrival.manager()));
    }
  }

  private int indexOf(String roleName) {
    if (!roles.contains(roleName)) {
      roles.add(roleName);
    }
    return roles.indexOf(roleName);
  }

  private record Squares(double minX, double minZ, double sideM, int columns, int rows) {
    static Squares covering(Envelope bounds, double minSideM) {
      double sideM = minSideM;
      while (Math.max(bounds.getWidth(), bounds.getHeight()) > sideM * (MAX_GRID_SIDE - 1)) {
        sideM *= 2;
      }
      double minX = Math.floor(bounds.getMinX() / sideM) * sideM;
      double minZ = Math.floor(bounds.getMinY() / sideM) * sideM;
      return new Squares(
          minX,
          minZ,
          sideM,
          1 + (int) ((bounds.getMaxX() - minX) / sideM),
          1 + (int) ((bounds.getMaxY() - minZ) / sideM));
    }

    int count() {
      return columns * rows;
    }

    int indexAt(double x, double z) {
      return ((int) ((z - minZ) / sideM)) * columns + (int) ((x - minX) / sideM);
    }

    Population.Grid toWire(int[] values) {
      return Population.Grid.newBuilder()
          .setMinX(minX)
          .setMinZ(minZ)
          .setSquareM(sideM)
          .setColumns(columns)
          .addAllValues(Ints.asList(values))
          .build();
    }
  }
}
