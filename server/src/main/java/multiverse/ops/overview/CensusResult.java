package multiverse.ops.overview;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import multiverse.cluster.messages.Census;
import multiverse.geometry.Motion;
import multiverse.protocol.Appearance;
import multiverse.protocol.EntityKind;
import multiverse.protocol.FindEntities;
import multiverse.protocol.FoundEntities;
import org.jspecify.annotations.Nullable;

/** The world managers' answers to one request for a census. */
final class CensusResult {
  static final int MAX_FOUND = 20;

  /** An entity, with its motion as of the request. */
  record Resident(
      Appearance appearance, long instance, Motion motion, String host, String manager) {}

  /** A hand-off, and who received it. */
  record Arrival(Census.HandOff handOff, String manager) {}

  private final long askedMs;
  private final Set<String> awaitedManagers;
  private final boolean anyManager;
  // By OID, since an entity that is being handed off may be listed twice.
  private final Map<Long, Resident> residents = new LinkedHashMap<>();
  private final List<Arrival> arrivals = new ArrayList<>();
  private @Nullable Map<Long, List<Resident>> byInstance;

  CensusResult(long askedMs, List<String> managerNames) {
    this.askedMs = askedMs;
    awaitedManagers = new HashSet<>(managerNames);
    anyManager = !managerNames.isEmpty();
  }

  void add(Census chunk) {
    byInstance = null;
    for (Census.Entry entry : chunk.getEntriesList()) {
      Motion motion = Motion.fromWire(entry.getMotion()).restartedAt(askedMs);
      residents.put(
          entry.getAppearance().getOid(),
          new Resident(
              entry.getAppearance(),
              entry.getInstance(),
              motion,
              entry.getController(),
              chunk.getManager()));
    }
    chunk
        .getHandOffsList()
        .forEach(handOff -> arrivals.add(new Arrival(handOff, chunk.getManager())));
    if (chunk.getLast()) {
      awaitedManagers.remove(chunk.getManager());
    }
  }

  /** False while a world manager has not answered, and if none was known to ask. */
  boolean isComplete() {
    return anyManager && awaitedManagers.isEmpty();
  }

  long askedMs() {
    return askedMs;
  }

  Map<Long, Resident> residents() {
    return residents;
  }

  List<Resident> residentsOf(long instance) {
    if (byInstance == null) {
      byInstance = residents.values().stream().collect(Collectors.groupingBy(Resident::instance));
    }
    return byInstance.getOrDefault(instance, List.of());
  }

  List<Arrival> arrivals() {
    return arrivals;
  }

  /** The entity with that OID comes first, then the shortest names, and players before the rest. */
  FoundEntities find(
      FindEntities search, long observedInstance, LongFunction<String> instanceNames) {
    String text = search.getText();
    String wanted = text.strip().toLowerCase(Locale.ROOT);
    List<Resident> matches =
        (search.getInObservedInstance() ? residentsOf(observedInstance) : residents.values())
            .stream()
                .filter(
                    resident ->
                        hasOid(resident, wanted)
                            || resident
                                .appearance()
                                .getName()
                                .toLowerCase(Locale.ROOT)
                                .contains(wanted))
                .sorted(
                    Comparator.comparing((Resident resident) -> !hasOid(resident, wanted))
                        .thenComparing(
                            resident -> !resident.appearance().getName().equalsIgnoreCase(wanted))
                        .thenComparing(
                            resident -> resident.appearance().getKind() != EntityKind.PLAYER)
                        .thenComparingInt(resident -> resident.appearance().getName().length())
                        .thenComparing(resident -> resident.appearance().getName())
                        .thenComparingLong(resident -> resident.appearance().getOid()))
                .toList();
    FoundEntities.Builder found =
        FoundEntities.newBuilder()
            .setText(text)
            .setMatches(matches.size())
            .setIncomplete(!isComplete());
    for (Resident match : matches.subList(0, Math.min(MAX_FOUND, matches.size()))) {
      found
          .addEntitiesBuilder()
          .setAppearance(match.appearance())
          .setInstance(match.instance())
          .setInstanceName(instanceNames.apply(match.instance()))
          .setMotion(match.motion().toWire())
          .setHost(match.host())
          .setManager(match.manager());
    }
    return found.build();
  }

  private static boolean hasOid(Resident resident, String text) {
    return Long.toString(resident.appearance().getOid()).equals(text);
  }
}
