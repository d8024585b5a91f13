package multiverse.overview;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import multiverse.geometry.Motion;
import multiverse.messages.Census;
import multiverse.protocol.Appearance;
import multiverse.protocol.EntityKind;
import multiverse.protocol.FoundEntities;

/** The world managers' answers to one request for a census. Instances are left out. */
final class Headcount {
  static final int MAX_FOUND = 20;

  /** An entity, with its motion as of the request. */
  record Resident(Appearance appearance, Motion motion, String host, String manager) {}

  /** A hand-off, and who received it. */
  record Arrival(Census.HandOff handOff, String manager) {}

  private final long askedMs;
  private final Set<String> awaitedManagers;
  // By OID, since an entity that is being handed off may be listed twice.
  private final Map<Long, Resident> residents = new LinkedHashMap<>();
  private final List<Arrival> arrivals = new ArrayList<>();

  Headcount(long askedMs, List<String> managerNames) {
    this.askedMs = askedMs;
    awaitedManagers = new HashSet<>(managerNames);
  }

  void add(Census chunk) {
    for (Census.Entry entry : chunk.getEntriesList()) {
      if (entry.getInstance() == 0) {
        Motion motion = Motion.fromWire(entry.getMotion()).restartedAt(askedMs);
        residents.put(
            entry.getAppearance().getOid(),
            new Resident(entry.getAppearance(), motion, entry.getController(), chunk.getManager()));
      }
    }
    chunk
        .getHandOffsList()
        .forEach(handOff -> arrivals.add(new Arrival(handOff, chunk.getManager())));
    if (chunk.getLast()) {
      awaitedManagers.remove(chunk.getManager());
    }
  }

  boolean isComplete() {
    return awaitedManagers.isEmpty();
  }

  long askedMs() {
    return askedMs;
  }

  Map<Long, Resident> residents() {
    return residents;
  }

  List<Arrival> arrivals() {
    return arrivals;
  }

  /** The entity with that OID comes first, then the shortest names, and players before the rest. */
  FoundEntities find(String text) {
    String wanted = text.strip().toLowerCase(Locale.ROOT);
    List<Resident> matches =
        residents.values().stream()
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
                    .thenComparing(resident -> resident.appearance().getKind() != EntityKind.PLAYER)
                    .thenComparingInt(resident -> resident.appearance().getName().length())
                    .thenComparing(resident -> resident.appearance().getName()))
            .toList();
    FoundEntities.Builder found =
        FoundEntities.newBuilder().setText(text).setMatches(matches.size());
    for (Resident match : matches.subList(0, Math.min(MAX_FOUND, matches.size()))) {
      found
          .addEntitiesBuilder()
          .setAppearance(match.appearance())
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
