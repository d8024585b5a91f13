package multiverse.social.match;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import multiverse.geometry.Motion;
import multiverse.matches.Mode;
import multiverse.messages.Placement;
import multiverse.messages.Placements;
import multiverse.places.Instances;
import multiverse.places.Places;
import multiverse.protocol.MatchInfo;
import multiverse.protocol.MatchMode;
import multiverse.social.desk.Chore;
import multiverse.social.desk.Desk;
import multiverse.tables.ChangeTable;
import multiverse.tables.InstanceTable;
import multiverse.tables.MatchTable;
import multiverse.tables.QueueTable;
import multiverse.tables.QueueTable.Booking;
import multiverse.tables.SeatTable;
import org.jdbi.v3.core.Handle;

/** The steward's rounds: it turns queues into matches, each with an instance of its own. */
final class Matchmaker {
  /** Every role reads the list of instances after a round that adds to it, so rounds are spaced. */
  private static final long ROUND_MS = 250;

  /** Keeps the transaction short. */
  private static final int MAX_PLAYERS_PER_ROUND = 400;

  private static final String INSTANCE_PREFIX = "match-";

  private record Lineup(Mode mode, List<Booking> parties) {}

  private record Round(List<Lineup> started, boolean outOfInstances) {}

  private final Desk desk;
  private final Places places;
  private final MatchFigures figures;
  private final Chore reading;
  private final Chore starting;

  /** The world has no modes, and its queues were found empty. */
  private boolean dormant;

  Matchmaker(Desk desk, Places places, MatchFigures figures) {
    this.desk = desk;
    this.places = places;
    this.figures = figures;
    reading = new Chore(desk, "read_queues");
    starting = new Chore(desk, "start_matches");
  }

  void start() {
    desk.context().loop().every(ROUND_MS, this::readQueues);
  }

  private void readQueues() {
    dormant &= places.world().modes().isEmpty();
    if (!dormant && reading.mayRun() && starting.mayRun()) {
      reading.read(QueueTable::all, this::startMatches);
    } else if (!desk.isSteward()) {
      figures.queued.set(0);
    }
  }

  private void startMatches(List<Booking> queues) {
    dormant = queues.isEmpty() && places.world().modes().isEmpty();
    figures.queued.set(queues.stream().mapToInt(booking -> booking.oids().size()).sum());
    List<Booking> hopeless = queues.stream().filter(this::isHopeless).toList();
    List<Lineup> lineups = lineUp(queues.stream().filter(this::isReady).toList());
    if (lineups.isEmpty() && hopeless.isEmpty()) {
      return;
    }
    Map<Long, String> names = new HashMap<>();
    lineups.stream()
        .flatMap(lineup -> lineup.parties.stream())
        .flatMap(party -> party.oids().stream())
        .forEach(oid -> names.put(oid, Objects.requireNonNull(desk.online(oid)).name()));
    long nowMs = desk.context().clock().nowMs();
    starting.run(
        db -> commit(db, lineups, hopeless, names, nowMs), round -> announce(round, nowMs));
  }

  /** A reload has taken its mode away, or made the teams too small. */
  private boolean isHopeless(Booking party) {
    Mode mode = places.world().modes().get(party.mode());
    return mode == null || party.oids().size() > mode.teamSize();
  }

  private boolean isReady(Booking party) {
    return party.seated().isEmpty()
        && party.oids().stream().allMatch(oid -> desk.online(oid) != null);
  }

  private List<Lineup> lineUp(List<Booking> ready) {
    List<Lineup> lineups = new ArrayList<>();
    Map<String, List<Booking>> queues =
        ready.stream().collect(Collectors.groupingBy(Booking::mode));
    for (Mode mode : places.world().modes().values()) {
      MatchMode terms = mode.terms();
      Lineups packer =
          new Lineups(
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
      List<Booking> hopeless,
      Map<Long, String> names,
      long nowMs) {
    long version = ChangeTable.nextVersion(db);
    for (Booking party : hopeless) {
      if (QueueTable.holds(db, party.ticket())) {
        dequeue(db, party, version);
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
        lineup.parties.forEach(party -> dequeue(db, party, version));
        seat(db, id.getAsLong(), lineup, names, nowMs);
        started.add(lineup);
      }
    }
    return new Round(started, false);
  }

  private static void dequeue(Handle db, Booking party, long version) {
    List<Long> oids = QueueTable.removeWithParty(db, party.oids().get(0));
    ChangeTable.mark(db, SeatTable.SUBJECT, oids, version);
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
    figures.noInstance.add(round.outOfInstances ? 1 : 0);
    for (Lineup lineup : round.started) {
      figures.started.add(lineup.mode.terms().getName());
      for (Booking party : lineup.parties) {
        figures.seated.add(party.oids().size());
        figures.waitedMs.add(party.oids().size() * Math.max(0, nowMs - party.sinceMs()));
      }
    }
    if (!round.started.isEmpty()) {
      places.instances().reread();
    }
    desk.changes().hint();
  }
}
