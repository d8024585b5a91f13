package multiverse.roles.social.match;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import multiverse.cluster.messages.Placement;
import multiverse.cluster.messages.Placements;
import multiverse.game.changes.ChangeTable;
import multiverse.game.changes.Locks;
import multiverse.game.instances.WorldTemplates;
import multiverse.game.matches.SeatTable;
import multiverse.game.matches.SeatTable.Seat;
import multiverse.game.matches.SeatTable.Standing;
import multiverse.geometry.Motion;
import multiverse.protocol.MatchResult;
import multiverse.protocol.MatchState;
import multiverse.protocol.SocialEvent;
import multiverse.roles.social.dispatch.OnlinePlayer;
import multiverse.roles.social.dispatch.Service;
import multiverse.roles.social.dispatch.SocialDispatcher;
import multiverse.roles.social.dispatch.StateCache;
import multiverse.terrain.Ground;

/**
 * Moves the players whose home this role is to where their stored seats say that they belong. Each
 * step follows from the seat and the player's position, so any role can carry on after a failure.
 */
final class MatchTransfers implements Service {
  private static final long RETRY_MS = 1000;

  /** How far this role has got with moving one player into a match and back. */
  private static final class Transfer {
    final long match;
    boolean awaitsPosition;
    boolean sentIn;
    boolean arrived;
    boolean sentBack;
    boolean finished;

    Transfer(long match) {
      this.match = match;
    }
  }

  final StateCache<Standing> cache;

  private final SocialDispatcher dispatcher;
  private final WorldTemplates templates;
  private final MatchMetrics metrics;
  private final Map<OnlinePlayer, Transfer> transfers = new HashMap<>();
  private final Map<OnlinePlayer, MatchState> shown = new HashMap<>();

  MatchTransfers(SocialDispatcher dispatcher, WorldTemplates templates, MatchMetrics metrics) {
    this.dispatcher = dispatcher;
    this.templates = templates;
    this.metrics = metrics;
    cache =
        new StateCache<>(
            dispatcher, SeatTable.SUBJECT, Standing.IDLE, SeatTable::standings, this::onChange);
  }

  @Override
  public void onHomeLost(OnlinePlayer player) {
    transfers.remove(player);
    shown.remove(player);
  }

  /** Sets "in a match" from the stored seat, since a former home may have sent an older value. */
  @Override
  public void onWhereabouts(OnlinePlayer player) {
    MatchState state = shown.get(player);
    if (state != null) {
      dispatcher.setWhereabouts(
          player, player.whereabouts().toBuilder().setInMatch(state.hasMatch()));
    }
  }

  @Override
  public void onLocated(OnlinePlayer player, Placement placement) {
    Transfer transfer = transfers.get(player);
    Seat seat = cache.of(player).seat();
    if (transfer == null || seat == null || !transfer.awaitsPosition) {
      return;
    }
    transfer.awaitsPosition = false;
    if (seat.result() != null) {
      advance(player);
    } else if (placement.getInstance() == transfer.match) {
      transfer.arrived = true;
      show(player);
    } else if (transfer.sentIn) {
      // The player did not arrive. If the instance is gone, the match is about to be abandoned.
      transfer.sentIn = false;
      advanceLater(player);
    } else if (seat.origin() == null) {
      long nowMs = dispatcher.context().clock().nowMs();
      long instance = placement.getInstance();
      Ground ground = templates.grounds().of(instance);
      Motion stop = ground.stop(Placements.trajectory(placement).legAt(nowMs), nowMs);
      keepOrigin(player, transfer, Placements.of(instance, ground.landed(stop)));
    } else {
      transfer.sentIn = true;
      transfer.awaitsPosition = true;
      player.travel(seat.destination());
    }
  }

  private void onChange(OnlinePlayer player, Standing standing) {
    Seat seat = standing.seat();
    Transfer transfer = transfers.get(player);
    if (seat == null) {
      transfers.remove(player);
    } else if (transfer == null || transfer.match != seat.match().getId()) {
      transfers.put(player, new Transfer(seat.match().getId()));
    }
    show(player);
    advance(player);
  }

  private void advance(OnlinePlayer player) {
    Transfer transfer = transfers.get(player);
    Seat seat = cache.of(player).seat();
    if (transfer == null || seat == null || transfer.awaitsPosition || transfer.finished) {
      return;
    }
    MatchResult result = seat.result();
    Placement origin = seat.origin();
    if (result == null) {
      if (!transfer.arrived) {
        templates.instances().expect(transfer.match);
        transfer.awaitsPosition = true;
        player.locate();
      }
    } else if (origin != null && !transfer.sentBack) {
      transfer.sentBack = true;
      transfer.awaitsPosition = true;
      player.travel(origin);
    } else {
      transfer.finished = true;
      metrics.returnsByOutcome.add(result.getOutcome());
      show(player);
      player.show(
          SocialEvent.newBuilder().setResult(result.toBuilder().setMatch(seat.match())).build());
      releaseSeat(player.oid(), transfer.match);
    }
  }

  private void advanceLater(OnlinePlayer player) {
    dispatcher.context().loop().schedule(RETRY_MS, () -> advance(player));
  }

  private void keepOrigin(OnlinePlayer player, Transfer transfer, Placement origin) {
    long match = transfer.match;
    dispatcher
        .context()
        .inStore(
            "keep_origin",
            db -> {
              SeatTable.setOrigin(db, player.oid(), match, origin);
              return true;
            },
            done -> cache.refresh(player, () -> {}),
            failure -> advanceLater(player));
  }

  private void releaseSeat(long oid, long match) {
    dispatcher
        .context()
        .inStore(
            "release_seat",
            db -> {
              Locks.take(db, List.of(oid));
              ChangeTable.mark(db, SeatTable.SUBJECT, List.of(oid));
              SeatTable.remove(db, oid, match);
              return true;
            },
            done -> dispatcher.changes().hint(),
            failure ->
                dispatcher.context().loop().schedule(RETRY_MS, () -> releaseSeat(oid, match)));
  }

  private void show(OnlinePlayer player) {
    Standing standing = cache.of(player);
    Seat seat = standing.seat();
    Transfer transfer = transfers.get(player);
    MatchState.Builder state = MatchState.newBuilder().setQueuedFor(standing.queuedFor());
    if (seat == null || transfer == null || transfer.finished) {
      state.setPhase(
          standing.queuedFor().isEmpty() ? MatchState.Phase.IDLE : MatchState.Phase.QUEUED);
    } else if (seat.result() != null) {
      state.setMatch(seat.match()).setPhase(MatchState.Phase.RETURNING);
    } else {
      state
          .setMatch(seat.match())
          .setPhase(transfer.arrived ? MatchState.Phase.PLAYING : MatchState.Phase.STARTING);
    }
    MatchState current = state.build();
    if (!current.equals(shown.put(player, current))) {
      player.show(SocialEvent.newBuilder().setMatch(current).build());
    }
    onWhereabouts(player);
  }
}
