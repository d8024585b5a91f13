package multiverse.roles.world.hooks;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import multiverse.cluster.messages.CallOutcome;
import multiverse.cluster.messages.EntityState;
import multiverse.cluster.messages.Epoch;
import multiverse.cluster.messages.Epochs;
import multiverse.cluster.messages.Match;
import multiverse.cluster.messages.RemoteAnswer;
import multiverse.cluster.messages.ScriptStates;
import multiverse.cluster.messages.Search;
import multiverse.game.instances.WorldTemplate;
import multiverse.game.instances.WorldTemplates;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.protocol.Appearance;
import multiverse.roles.world.entities.Entity;
import multiverse.roles.world.entities.EntityRegistry;
import multiverse.roles.world.entities.Fences;
import multiverse.time.Clock;

/** Answers a search from the entities that are here. */
final class EntitySearch {
  private static final int MAX_ANSWER_BYTES = 800_000;

  /** Beyond this range, looking at every entity is cheaper than looking at every block. */
  private static final double MAX_BLOCK_RANGE_M = 1000;

  /** An entity is filed anew only a while after it has left a block. */
  private static final double FILING_LAG_M = 32;

  private final Clock clock;
  private final WorldTemplates templates;
  private final EntityRegistry registry;
  private final Fences fences;

  EntitySearch(Clock clock, WorldTemplates templates, EntityRegistry registry, Fences fences) {
    this.fences = fences;
    this.clock = clock;
    this.templates = templates;
    this.registry = registry;
  }

  /** One match for each entity, and none for one that has a newer owner where it does not fit. */
  static List<Match> newest(Collection<RemoteAnswer> answers) {
    Map<Long, Match> byOid = new TreeMap<>();
    for (RemoteAnswer answer : answers) {
      for (Match match : answer.getMatchesList()) {
        byOid.merge(
            match.getAppearance().getOid(),
            match,
            (a, b) -> Epochs.compare(a.getEpoch(), b.getEpoch()) > 0 ? a : b);
      }
    }
    for (RemoteAnswer answer : answers) {
      answer
          .getEpochsMap()
          .forEach(
              (oid, epoch) ->
                  byOid.computeIfPresent(
                      oid,
                      (same, match) -> Epochs.compare(epoch, match.getEpoch()) > 0 ? null : match));
    }
    return List.copyOf(byOid.values());
  }

  static List<Match> nearest(Search search, Stream<Match> matches) {
    return byDistance(search, matches, match -> Motion.fromWire(match.getMotion()).position())
        .limit(search.getLimit())
        .toList();
  }

  RemoteAnswer.Builder answer(Search search) {
    long nowMs = clock.nowMs();
    Point centre = Motion.fromWire(search.getCentre()).position();
    Iterator<Entity> fitting =
        byDistance(
                search,
                candidates(search, centre).filter(entity -> fits(entity, search, centre, nowMs)),
                entity -> entity.positionAt(nowMs))
            .iterator();
    List<Match> matches = new ArrayList<>();
    // A frozen one may turn out not to count.
    for (int certain = 0; certain < search.getLimit() && fitting.hasNext(); ) {
      Entity entity = fitting.next();
      matches.add(match(entity, nowMs));
      certain += entity.control.frozen ? 0 : 1;
    }
    return matches.stream().mapToInt(Match::getSerializedSize).sum() <= MAX_ANSWER_BYTES
        ? RemoteAnswer.newBuilder().addAllMatches(matches).putAllEpochs(latestEpochs(search))
        : RemoteAnswer.newBuilder()
            .setOutcome(
                CallOutcome.newBuilder().setRefusal("The matches are too large: lower the limit"));
  }

  private Map<Long, Epoch> latestEpochs(Search search) {
    Map<Long, Epoch> epochs = new TreeMap<>();
    for (long oid : search.getOnlyOidsList()) {
      Entity entity = registry.get(oid);
      EntityState last = fences.lastState(oid);
      if (entity != null) {
        epochs.put(oid, entity.epoch);
      } else if (last != null) {
        epochs.put(oid, last.getEpoch());
      }
    }
    return epochs;
  }

  private static <T> Stream<T> byDistance(
      Search search, Stream<T> all, Function<T, Point> position) {
    Point centre = Motion.fromWire(search.getCentre()).position();
    return all.sorted(
        Comparator.comparingDouble(one -> position.apply(one).groundDistanceTo(centre)));
  }

  private Stream<Entity> candidates(Search search, Point centre) {
    if (search.getOnlyOidsCount() > 0) {
      return search.getOnlyOidsList().stream().flatMap(oid -> Stream.ofNullable(registry.get(oid)));
    }
    return search.hasInstance() && search.hasRangeM() && search.getRangeM() <= MAX_BLOCK_RANGE_M
        ? registry.filedNear(search.getInstance(), centre, search.getRangeM() + FILING_LAG_M)
        : registry.all().stream();
  }

  private boolean fits(Entity entity, Search search, Point centre, long nowMs) {
    Appearance who = entity.appearance;
    long instance = entity.instance();
    if (entity.script.state().getDespawned()
        || who.getOid() == search.getExceptOid()
        || (search.hasInstance() && instance != search.getInstance())
        || (search.hasKind() && who.getKind() != search.getKind())
        || !(search.getTemplate().isEmpty()
            || search.getTemplate().equalsIgnoreCase(who.getTemplate()))
        || !(search.getName().isEmpty() || search.getName().equalsIgnoreCase(who.getName()))) {
      return false;
    }
    Point at = entity.positionAt(nowMs);
    WorldTemplate template = templates.of(instance);
    return (!search.hasRangeM() || at.groundDistanceTo(centre) <= search.getRangeM())
        && (search.getRegion().isEmpty()
            || (template != null && template.isIn(search.getRegion(), at)))
        && search.getPropertiesMap().entrySet().stream()
            .allMatch(
                wanted ->
                    ScriptStates.value(entity.script.confirmed(), wanted.getKey())
                        .equals(wanted.getValue()));
  }

  private Match match(Entity entity, long nowMs) {
    return Match.newBuilder()
        .setAppearance(
            entity.appearance.toBuilder()
                .putAllProperties(ScriptStates.values(entity.script.confirmed(), property -> true)))
        .setEpoch(entity.epoch)
        .setFrozen(entity.control.frozen)
        .setInstance(templates.nameOf(entity.instance()))
        .setMotion(entity.stoppedAt(nowMs).toWire())
        .build();
  }
}
