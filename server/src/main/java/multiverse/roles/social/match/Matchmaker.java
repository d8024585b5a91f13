package multiverse.roles.social.match;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import multiverse.cluster.messages.Placement;
import multiverse.cluster.messages.Placements;
import multiverse.game.changes.ChangeTable;
import multiverse.game.changes.Locks;
import multiverse.game.instances.InstanceTable;
import multiverse.game.instances.Instances;
import multiverse.game.instances.WorldTemplates;
import multiverse.game.matches.MatchTable;
import multiverse.game.matches.Mode;
import multiverse.game.matches.QueueTable;
import multiverse.game.matches.QueueTable.Booking;
import multiverse.game.matches.SeatTable;
import multiverse.geometry.Motion;
import multiverse.protocol.MatchInfo;
import multiverse.protocol.MatchMode;
import multiverse.roles.social.dispatch.PeriodicJob;
import multiverse.roles.social.dispatch.SocialDispatcher;
import org.jdbi.v3.core.Handle;

/** Turns queues into matches, each with an instance of its own. Only the leader runs it. */
final class Matchmaker {
  /** Every role reads the list of instances after a round that adds to it, so rounds are spaced. */
  private static final long ROUND_MS = 250;

  /** Keeps the transaction short. */
  private static final int MAX_PLAYERS_PER_ROUND = 400;

  private static final String INSTANCE_PREFIX = "match-";

  private record Lineup(Mode mode, List<Booking> parties) {}

  private record Round(List<Lineup> started, boolean outOfInstances) {}

  private final SocialDispatcher dispatcher;
  private final WorldTemplates templates;
  private final MatchMetrics metrics;
  private final PeriodicJob reading;
  private final PeriodicJob starting;

  /** The world has no modes, and its queues were found empty. */
  private boolean idle;

  Matchmaker(SocialDispatcher dispatcher, WorldTemplates templates, MatchMetrics metrics) {
    this.dispatcher = dispatcher;
    this.templates = templates;
    this.metrics = metrics;
    reading = new PeriodicJob(dispatcher, "read_queues");
    starting = new PeriodicJob(dispatcher, "start_matches");
  }

  void start() {
    reading.repeat(ROUND_MS, this::readQueues, () -> metrics.queuedPlayers.set(0));
  }

  private void readQueues() {
    idle &= templates.world().modes().isEmpty();
    if (!idle && starting.mayRun()) {
      reading.read(QueueTable::all, this::startMatches);
    }
  }

  private void startMatches(List<Booking> queues) {
    idle = queues.isEmpty() && templates.world().modes().isEmpty();
    metrics.queuedPlayers.set(queues.stream().mapToInt(booking -> booking.oids().size()).sum());
    List<Booking> unmatchable = queues.stream().filter(this::isUnmatchable).toList();
    List<Lineup> lineups = lineUp(queues.stream().filter(this::isReady).toList());
    if (lineups.isEmpty() && unmatchable.isEmpty()) {
      return;
    }
    Map<Long, String> names = new HashMap<>();
    lineups.stream()
        .flatMap(lineup -> lineup.parties.stream())
        .flatMap(party -> party.oids().stream())
        .forEach(oid -> names.put(oid, Objects.requireNonNull(dispatcher.online(oid)).name()));
    long nowMs = dispatcher.context().clock().nowMs();
    starting.run(
        db -> commit(db, lineups, unmatchable, names, nowMs), round -> announce(round, nowMs));
  }

  /** True if a reload has removed the party's mode, or made its teams smaller than the party. */
  private boolean isUnmatchable(Booking party) {
    Mode mode = templates.world().modes().get(party.mode());
    return mode == null || party.oids().size() > mode.teamSize();
  }

  private boolean isReady(Booking party) {
    return party.seated().isEmpty()
        && party.oids().stream().allMatch(oid -> dispatcher.online(oid) != null);
  }

  private List<Lineup> lineUp(List<Booking> ready) {
    List<Lineup> lineups = new ArrayList<>();
    Map<String, List<Booking>> queues =
        ready.stream().collect(Collectors.groupingBy(Booking::mode));
    for (Mode mode : templates.world().modes().values()) {
      MatchMode terms = mode.terms();
      TeamPacker packer =
          new TeamPacker(
              queues.getOrDefault(terms.getName(), List.of()), mode.teamSize(), terms.getTeams());
      Stream.generate(packer::next)
          .takeWhile(parties -> !parties.isEmpty())
          .limit(MAX_PLAYERS_PER_ROUND / terms.getSize())
          .forEach(parties -> lineups.add(new Lineup(mode, parties)));
    }
    return lineups;
  }

  private static Round commit(
      Handle db,
      List<Lineup> lineups,
      List<Booking> unmatchable,
      Map<Long, String> names,
      long nowMs) {
    Locks.take(
        db,
        Stream.concat(
                unmatchable.stream(), lineups.stream().flatMap(lineup -> lineup.parties.stream()))
            .flatMap(party -> party.oids().stream())
            .toList());
    for (Booking party : unmatchable) {
      if (QueueTable.holds(db, party.ticket())) {
        dequeue(db, party);
      }
    }
    List<Lineup> started = new ArrayList<>();
    for (Lineup lineup : lineups) {
      if (lineup.parties.stream().allMatch(party -> QueueTable.holds(db, party.ticket()))) {
        OptionalLong id =
            InstanceTable.addNumbered(db, INSTANCE_PREFIX, lineup.mode.template(), Instances.LIMIT);
        if (id.isEmpty()) {
          return new Round(started, true);
        }
        InstanceTable.noteEntry(db, id.getAsLong(), nowMs);
        lineup.parties.forEach(party -> dequeue(db, party));
        seat(db, id.getAsLong(), lineup, names, nowMs);
        started.add(lineup);
      }
    }
    return new Round(started, false);
  }

  private static void dequeue(Handle db, Booking party) {
    List<Long> oids = QueueTable.removeWithParty(db, party.oids().get(0));
    ChangeTable.mark(db, SeatTable.SUBJECT, oids);
  }

  private static void seat(Handle db, long id, Lineup lineup, Map<Long, String> names, long nowMs) {
    Mode mode = lineup.mode;
    MatchInfo.Builder match =
        MatchInfo.newBuilder()
            .setId(id)
            .setMode(mode.terms())
            .setDeadlineMs(nowMs + mode.terms().getDurationMs());
    for (Booking party : lineup.parties) {
      int team = 1 + match.getPlayersCount() / mode.teamSize();
      Placement start = Placements.of(id, Motion.standing(mode.starts().get(team - 1), 0, nowMs));
      for (long oid : party.oids()) {
        match.addPlayersBuilder().setOid(oid).setName(names.getOrDefault(oid, "")).setTeam(team);
        SeatTable.add(db, oid, id, team, start);
      }
    }
    MatchTable.add(db, match.build());
  }

  private void announce(Round round, long nowMs) {
    metrics.noInstanceCount.add(round.outOfInstances ? 1 : 0);
    for (Lineup lineup : round.started) {
      metrics.startedByMode.add(lineup.mode.terms().getName());
      for (Booking party : lineup.parties) {
        metrics.seatedCount.add(party.oids().size());
        metrics.waitedMillis.add(party.oids().size() * Math.max(0, nowMs - party.sinceMs()));
      }
    }
    if (!round.started.isEmpty()) {
      templates.instances().reread();
    }
    dispatcher.changes().hint();
  }
}
