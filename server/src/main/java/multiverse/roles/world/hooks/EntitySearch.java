package multiverse.roles.world.hooks;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.ObjDoubleConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import multiverse.cluster.messages.BlockKey;
import multiverse.cluster.messages.CallOutcome;
import multiverse.cluster.messages.EntityState;
import multiverse.cluster.messages.Epoch;
import multiverse.cluster.messages.Epochs;
import multiverse.cluster.messages.Match;
import multiverse.cluster.messages.RemoteAnswer;
import multiverse.cluster.messages.ScriptState;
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
import multiverse.terrain.Ground;
import multiverse.time.Clock;
import multiverse.wire.Data;
import org.jspecify.annotations.Nullable;

/** Answers a search from the entities that are here. */
final class EntitySearch {
  private static final int MAX_ANSWER_BYTES = 800_000;

  /** Beyond this range, looking at every entity is cheaper than looking at every block. */
  private static final double MAX_BLOCK_RANGE_M = 1000;

  /** An entity is filed anew only a while after it has left a block. */
  private static final double FILING_LAG_M = 32;

  private static final int FEW_CANDIDATES = 64;

  private record Candidate(Entity entity, double distanceSquared) {}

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
    Point centre = Motion.fromWire(search.getCentre()).position();
    return matches
        .sorted(
            Comparator.comparingDouble(
                match -> Motion.fromWire(match.getMotion()).position().groundDistanceTo(centre)))
        .limit(search.getLimit())
        .toList();
  }

  /** The blocks in which its matches can be filed, or null if they can be anywhere. */
  static @Nullable List<BlockKey> blocksOf(Search search) {
    if (search.getOnlyOidsCount() > 0
        || !search.hasInstance()
        || !search.hasRangeM()
        || search.getRangeM() > MAX_BLOCK_RANGE_M) {
      return null;
    }
    Point centre = Motion.fromWire(search.getCentre()).position();
    List<BlockKey> blocks =
        BlockKey.around(
            search.getInstance(), centre.x(), centre.z(), search.getRangeM() + FILING_LAG_M);
    blocks.add(BlockKey.landmarks(search.getInstance()));
    return blocks;
  }

  /** The matches are in order of distance. */
  RemoteAnswer.Builder answer(Search search) {
    long nowMs = clock.nowMs();
    Point centre = Motion.fromWire(search.getCentre()).position();
    double rangeM = search.hasRangeM() ? search.getRangeM() : Double.POSITIVE_INFINITY;
    Predicate<Entity> fits =
        entity ->
            entity.distanceSquared(centre, nowMs) <= rangeM * rangeM && fits(entity, search, nowMs);
    List<Candidate> candidates = candidates(search, centre, nowMs);
    // A look at an entity waits for memory, so of a few, only the nearest are looked at.
    if (candidates.size() > FEW_CANDIDATES) {
      candidates.removeIf(candidate -> !fits.test(candidate.entity));
    }
    candidates.sort(Comparator.comparingDouble(Candidate::distanceSquared));
    List<Match> matches = new ArrayList<>();
    int bytes = 0;
    for (int i = 0, certain = 0; certain < search.getLimit() && i < candidates.size(); i++) {
      Entity entity = candidates.get(i).entity;
      if (fits.test(entity)) {
        Match match = match(entity, nowMs);
        matches.add(match);
        bytes += match.getSerializedSize();
        // A frozen one may turn out not to count.
        certain += entity.control.frozen ? 0 : 1;
      }
    }
    return bytes <= MAX_ANSWER_BYTES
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

  private List<Candidate> candidates(Search search, Point centre, long nowMs) {
    List<Candidate> found = new ArrayList<>();
    ObjDoubleConsumer<Entity> addNear =
        (entity, distanceSquared) -> found.add(new Candidate(entity, distanceSquared));
    Consumer<Entity> add = entity -> addNear.accept(entity, entity.distanceSquared(centre, nowMs));
    List<BlockKey> blocks = blocksOf(search);
    if (blocks != null) {
      blocks.forEach(block -> registry.visitNear(block, centre, search.getRangeM(), addNear));
    } else if (search.getOnlyOidsCount() == 0) {
      registry.all().forEach(add);
    } else {
      search.getOnlyOidsList().stream()
          .flatMap(oid -> Stream.ofNullable(registry.get(oid)))
          .forEach(add);
    }
    return found;
  }

  private boolean fits(Entity entity, Search search, long nowMs) {
    Appearance who = entity.appearance;
    long instance = entity.instance();
    if (entity.script.state().getDespawned()
        || who.getOid() == search.getExceptOid()
        || entity.concealment.isVeiled()
        || (search.hasViewerOid() && !entity.isVisibleTo(search.getViewerOid()))
        || (search.hasInstance() && instance != search.getInstance())
        || (search.hasKind() && who.getKind() != search.getKind())
        || !(search.getTemplate().isEmpty()
            || search.getTemplate().equalsIgnoreCase(who.getTemplate()))
        || !(search.getName().isEmpty() || search.getName().equalsIgnoreCase(who.getName()))) {
      return false;
    }
    if (!search.getRegion().isEmpty()) {
      WorldTemplate template = templates.of(instance);
      if (template == null || !template.isIn(search.getRegion(), entity.positionAt(nowMs))) {
        return false;
      }
    }
    return search.getPropertiesCount() == 0
        || search.getPropertiesMap().entrySet().stream()
            .allMatch(
                wanted ->
                    Data.wholeIfExact(
                            ScriptStates.value(entity.script.confirmed(), wanted.getKey()))
                        .equals(Data.wholeIfExact(wanted.getValue())));
  }

  private Match match(Entity entity, long nowMs) {
    Match.Builder match = Match.newBuilder();
    Motion stop = entity.stoppedAt(nowMs);
    Ground ground = templates.grounds().of(entity.instance());
    if (ground.hasTerrain()) {
      match.setTrueY(ground.toTrue(stop.position()).y());
    }
    return match
        .setAppearance(
            entity.appearance.toBuilder()
                .putAllProperties(ScriptStates.allValues(entity.script.confirmed())))
        .setEpoch(entity.epoch)
        .setFrozen(entity.control.frozen)
        .setAttributes(attributesOf(entity))
        .setInstance(templates.nameOf(entity.instance()))
        .setMotion(stop.toWire())
        .build();
  }

  private static ScriptState attributesOf(Entity entity) {
    ScriptState scriptState = entity.script.confirmed();
    return scriptState.hasOrder()
            || scriptState.hasTopSpeed()
            || scriptState.getPassable()
            || entity.audience().getRestricted()
        ? ScriptState.newBuilder()
            .setOrder(scriptState.getOrder())
            .setTopSpeed(scriptState.getTopSpeed())
            .setPassable(scriptState.getPassable())
            .setAudience(entity.audience())
            .build()
        : ScriptState.getDefaultInstance();
  }
}
