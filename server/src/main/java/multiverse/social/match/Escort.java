package multiverse.social.match;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import multiverse.geometry.Motion;
import multiverse.messages.Placement;
import multiverse.messages.Placements;
import multiverse.places.Places;
import multiverse.protocol.MatchResult;
import multiverse.protocol.MatchState;
import multiverse.protocol.SocialEvent;
import multiverse.social.desk.Desk;
import multiverse.social.desk.Mirror;
import multiverse.social.desk.Patron;
import multiverse.social.desk.Service;
import multiverse.tables.ChangeTable;
import multiverse.tables.SeatTable;
import multiverse.tables.SeatTable.Seat;
import multiverse.tables.SeatTable.Standing;

/**
 * Moves the players whose home this role is to where their stored seats say that they belong. Each
 * step follows from the seat and the player's position, so any role can carry on after a failure.
 */
final class Escort implements Service {
  private static final long RETRY_MS = 1000;

  /** How far this role has got with one seat. */
  private static final class Trip {
    final long match;
    boolean awaitsPosition;
    boolean sentIn;
    boolean arrived;
    boolean sentBack;
    boolean finished;

    Trip(long match) {
      this.match = match;
    }
  }

  final Mirror<Standing> mirror;

  private final Desk desk;
  private final Places places;
  private final MatchFigures figures;
  private final Map<Patron, Trip> trips = new HashMap<>();
  private final Map<Patron, MatchState> shown = new HashMap<>();

  Escort(Desk desk, Places places, MatchFigures figures) {
    this.desk = desk;
    this.places = places;
    this.figures = figures;
    mirror =
        new Mirror<>(desk, SeatTable.SUBJECT, Standing.IDLE, SeatTable::standings, this::onChange);
  }

  @Override
  public void onHomeLost(Patron player) {
    trips.remove(player);
    shown.remove(player);
  }

  /** Keeps "in a match" true to the seat, even against the last word of a former home. */
  @Override
  public void onWhereabouts(Patron player) {
    MatchState state = shown.get(player);
    if (state != null) {
      desk.setWhereabouts(player, player.whereabouts().toBuilder().setInMatch(state.hasMatch()));
    }
  }

  @Override
  public void onLocated(Patron player, Placement placement) {
    Trip trip = trips.get(player);
    Seat seat = mirror.of(player).seat();
    if (trip == null || seat == null || !trip.awaitsPosition) {
      return;
    }
    trip.awaitsPosition = false;
    if (seat.result() != null) {
      advance(player);
    } else if (placement.getInstance() == trip.match) {
      trip.arrived = true;
      show(player);
    } else if (trip.sentIn) {
      // Something turned it away. If the instance is gone, the match is about to be abandoned.
      trip.sentIn = false;
      advanceLater(player);
    } else if (seat.origin() == null) {
      long nowMs = desk.context().clock().nowMs();
      long instance = placement.getInstance();
      Motion stop =
          places.footprints(instance).stop(Placements.trajectory(placement).legAt(nowMs), nowMs);
      keepOrigin(player, trip, Placements.of(instance, stop));
    } else {
      trip.sentIn = true;
      trip.awaitsPosition = true;
      player.travel(seat.destination());
    }
  }

  private void onChange(Patron player, Standing standing) {
    Seat seat = standing.seat();
    Trip trip = trips.get(player);
    if (seat == null) {
      trips.remove(player);
    } else if (trip == null || trip.match != seat.match().getId()) {
      trips.put(player, new Trip(seat.match().getId()));
    }
    show(player);
    advance(player);
  }

  private void advance(Patron player) {
    Trip trip = trips.get(player);
    Seat seat = mirror.of(player).seat();
    if (trip == null || seat == null || trip.awaitsPosition || trip.finished) {
      return;
    }
    MatchResult result = seat.result();
    Placement origin = seat.origin();
    if (result == null) {
      if (!trip.arrived) {
        places.instances().expect(trip.match);
        trip.awaitsPosition = true;
        player.locate();
      }
    } else if (origin != null && !trip.sentBack) {
      trip.sentBack = true;
      trip.awaitsPosition = true;
      player.travel(origin);
    } else {
      trip.finished = true;
      figures.returns.add(result.getOutcome());
      show(player);
      player.show(
          SocialEvent.newBuilder().setResult(result.toBuilder().setMatch(seat.match())).build());
      releaseSeat(player.oid(), trip.match);
    }
  }

  private void advanceLater(Patron player) {
    desk.context().loop().schedule(RETRY_MS, () -> advance(player));
  }

  private void keepOrigin(Patron player, Trip trip, Placement origin) {
    long match = trip.match;
    desk.context()
        .inStore(
            "keep_origin",
            db -> {
              SeatTable.setOrigin(db, player.oid(), match, origin);
              return true;
            },
            done -> mirror.refresh(player, () -> {}),
            failure -> advanceLater(player));
  }

  private void releaseSeat(long oid, long match) {
    desk.context()
        .inStore(
            "release_seat",
            db -> {
              ChangeTable.mark(db, SeatTable.SUBJECT, List.of(oid));
              SeatTable.remove(db, oid, match);
              return true;
            },
            done -> desk.changes().hint(),
            failure -> desk.context().loop().schedule(RETRY_MS, () -> releaseSeat(oid, match)));
  }

  private void show(Patron player) {
    Standing standing = mirror.of(player);
    Seat seat = standing.seat();
    Trip trip = trips.get(player);
    MatchState.Builder state = MatchState.newBuilder().setQueuedFor(standing.queuedFor());
    if (seat == null || trip == null || trip.finished) {
      state.setPhase(
          standing.queuedFor().isEmpty() ? MatchState.Phase.IDLE : MatchState.Phase.QUEUED);
    } else if (seat.result() != null) {
      state.setMatch(seat.match()).setPhase(MatchState.Phase.RETURNING);
    } else {
      state
          .setMatch(seat.match())
          .setPhase(trip.arrived ? MatchState.Phase.PLAYING : MatchState.Phase.STARTING);
    }
    MatchState current = state.build();
    if (!current.equals(shown.put(player, current))) {
      player.show(SocialEvent.newBuilder().setMatch(current).build());
    }
    onWhereabouts(player);
  }
}
