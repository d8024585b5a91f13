package multiverse.world;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.messages.CallOutcome;
import multiverse.messages.Dossiers;
import multiverse.messages.Epochs;
import multiverse.messages.InquiryAnswer;
import multiverse.messages.Match;
import multiverse.messages.Search;
import multiverse.places.Place;
import multiverse.places.Places;
import multiverse.protocol.Appearance;
import multiverse.time.Clock;

/** Answers a search from the entities that are here. */
final class Finder {
  private static final int MAX_ANSWER_BYTES = 800_000;

  /** Beyond this range, looking at every entity is cheaper than looking at every block. */
  private static final double MAX_BLOCK_RANGE_M = 1000;

  /** An entity is filed anew only a while after it has left a block. */
  private static final double FILING_LAG_M = 32;

  private final Clock clock;
  private final Places places;
  private final Population population;

  Finder(Clock clock, Places places, Population population) {
    this.clock = clock;
    this.places = places;
    this.population = population;
  }

  /** One that is being handed off may be in two answers. */
  static List<Match> merge(Search search, Collection<InquiryAnswer> answers) {
    Map<Long, Match> byOid = new TreeMap<>();
    for (InquiryAnswer answer : answers) {
      for (Match match : answer.getMatchesList()) {
        byOid.merge(
            match.getAppearance().getOid(),
            match,
            (a, b) -> Epochs.compare(a.getEpoch(), b.getEpoch()) > 0 ? a : b);
      }
    }
    return nearest(
            search, byOid.values().stream(), match -> Motion.fromWire(match.getMotion()).position())
        .toList();
  }

  InquiryAnswer.Builder answer(Search search) {
    long nowMs = clock.nowMs();
    Point centre = Motion.fromWire(search.getCentre()).position();
    List<Match> matches =
        nearest(
                search,
                candidates(search, centre).filter(entity -> fits(entity, search, centre, nowMs)),
                entity -> entity.trajectory.positionAt(nowMs))
            .map(entity -> match(entity, nowMs))
            .toList();
    return matches.stream().mapToInt(Match::getSerializedSize).sum() <= MAX_ANSWER_BYTES
        ? InquiryAnswer.newBuilder().addAllMatches(matches)
        : InquiryAnswer.newBuilder()
            .setOutcome(
                CallOutcome.newBuilder().setRefusal("The matches are too large: lower the limit"));
  }

  private static <T> Stream<T> nearest(Search search, Stream<T> all, Function<T, Point> position) {
    Point centre = Motion.fromWire(search.getCentre()).position();
    return all.sorted(
            Comparator.comparingDouble(one -> position.apply(one).groundDistanceTo(centre)))
        .limit(search.getLimit());
  }

  private Stream<Entity> candidates(Search search, Point centre) {
    return search.hasInstance() && search.hasRangeM() && search.getRangeM() <= MAX_BLOCK_RANGE_M
        ? population.filedNear(search.getInstance(), centre, search.getRangeM() + FILING_LAG_M)
        : population.all().stream();
  }

  private boolean fits(Entity entity, Search search, Point centre, long nowMs) {
    Appearance who = entity.appearance;
    long instance = entity.placement.getInstance();
    if (entity.dossier.getDespawned()
        || who.getOid() == search.getExceptOid()
        || (search.hasInstance() && instance != search.getInstance())
        || (search.hasKind() && who.getKind() != search.getKind())
        || !(search.getTemplate().isEmpty()
            || search.getTemplate().equalsIgnoreCase(who.getTemplate()))
        || !(search.getName().isEmpty() || search.getName().equalsIgnoreCase(who.getName()))) {
      return false;
    }
    Point at = entity.trajectory.positionAt(nowMs);
    Place place = places.of(instance);
    return (!search.hasRangeM() || at.groundDistanceTo(centre) <= search.getRangeM())
        && (search.getRegion().isEmpty() || (place != null && place.isIn(search.getRegion(), at)))
        && search.getPropertiesMap().entrySet().stream()
            .allMatch(
                wanted ->
                    Dossiers.value(entity.dossier, wanted.getKey()).equals(wanted.getValue()));
  }

  private Match match(Entity entity, long nowMs) {
    return Match.newBuilder()
        .setAppearance(
            entity.appearance.toBuilder()
                .putAllProperties(Dossiers.values(entity.dossier, property -> true)))
        .setEpoch(entity.epoch)
        .setInstance(places.nameOf(entity.placement.getInstance()))
        .setMotion(entity.stoppedAt(nowMs).toWire())
        .build();
  }
}
