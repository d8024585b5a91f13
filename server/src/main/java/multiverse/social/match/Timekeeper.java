package multiverse.social.match;

import java.util.List;
import multiverse.ledger.Catalogue;
import multiverse.matches.Referee;
import multiverse.places.Places;
import multiverse.social.desk.Chore;
import multiverse.social.desk.Desk;
import multiverse.tables.InstanceTable;
import multiverse.tables.MatchTable;
import org.jdbi.v3.core.Handle;

/** The steward's sweep: it ends matches that are overdue or deserted, and clears up after them. */
final class Timekeeper {
  private static final long SWEEP_MS = 1000;

  /** Keeps the transaction short. A sweep that reaches it is followed by another at once. */
  private static final int MAX_ENDS_PER_SWEEP = 25;

  /** How long an instance waits for players who are slow to leave it. */
  private static final long LINGER_MS = 10_000;

  /** How long a reporter may repeat a result and be told that it stands. */
  private static final long REMEMBER_MS = 600_000;

  private record Sweep(int ended, int running, boolean instancesChanged) {}

  private final Desk desk;
  private final Places places;
  private final MatchFigures figures;
  private final Chore chore;

  Timekeeper(Desk desk, Places places, MatchFigures figures) {
    this.desk = desk;
    this.places = places;
    this.figures = figures;
    chore = new Chore(desk, "sweep_matches");
  }

  void start() {
    desk.context().loop().every(SWEEP_MS, this::sweep);
  }

  private void sweep() {
    if (chore.mayRun()) {
      Catalogue catalogue = places.world().catalogue();
      long nowMs = desk.context().clock().nowMs();
      chore.run(db -> sweep(db, catalogue, nowMs), this::announce);
    } else if (!desk.isSteward()) {
      figures.running.set(0);
    }
  }

  private static Sweep sweep(Handle db, Catalogue catalogue, long nowMs) {
    List<Long> deserted = MatchTable.deserted(db, MAX_ENDS_PER_SWEEP);
    List<Long> overdue = MatchTable.overdue(db, nowMs, MAX_ENDS_PER_SWEEP);
    int ended = deserted.size() + overdue.size();
    if (ended > 0) {
      Referee referee = new Referee(db, catalogue, nowMs);
      deserted.forEach(referee::abandon);
      overdue.forEach(referee::callTime);
    }
    List<Long> spent = MatchTable.spentInstances(db, nowMs - LINGER_MS);
    spent.forEach(id -> InstanceTable.remove(db, id));
    if (!spent.isEmpty()) {
      MatchTable.forgetEndedBefore(db, nowMs - REMEMBER_MS);
    }
    return new Sweep(ended, MatchTable.runningCount(db), !spent.isEmpty());
  }

  private void announce(Sweep done) {
    figures.running.set(done.running);
    if (done.instancesChanged) {
      places.instances().reread();
    }
    if (done.ended > 0) {
      desk.changes().hint();
    }
    if (done.ended >= MAX_ENDS_PER_SWEEP) {
      sweep();
    }
  }
}
