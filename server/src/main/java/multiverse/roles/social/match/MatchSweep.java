package multiverse.roles.social.match;

import java.util.List;
import java.util.stream.Stream;
import multiverse.game.changes.Locks;
import multiverse.game.economy.Catalogue;
import multiverse.game.instances.InstanceTable;
import multiverse.game.instances.WorldTemplates;
import multiverse.game.matches.MatchResults;
import multiverse.game.matches.MatchTable;
import multiverse.game.matches.SeatTable;
import multiverse.roles.social.dispatch.PeriodicJob;
import multiverse.roles.social.dispatch.SocialDispatcher;
import org.jdbi.v3.core.Handle;

/**
 * Ends matches that are overdue or deserted, and removes their instances. Only the leader runs it.
 */
final class MatchSweep {
  private static final long SWEEP_MS = 1000;

  /** Keeps the transaction short. A sweep that reaches it is followed by another at once. */
  private static final int MAX_ENDS_PER_SWEEP = 25;

  /** How long an instance waits for players who are slow to leave it. */
  private static final long LINGER_MS = 10_000;

  /** How long a reporter may repeat a result and be told that it stands. */
  private static final long REMEMBER_MS = 600_000;

  private record Sweep(int ended, int running, boolean instancesChanged) {}

  private final SocialDispatcher dispatcher;
  private final WorldTemplates templates;
  private final MatchMetrics metrics;
  private final PeriodicJob job;

  MatchSweep(SocialDispatcher dispatcher, WorldTemplates templates, MatchMetrics metrics) {
    this.dispatcher = dispatcher;
    this.templates = templates;
    this.metrics = metrics;
    job = new PeriodicJob(dispatcher, "sweep_matches");
  }

  void start() {
    job.repeat(SWEEP_MS, this::sweep, () -> metrics.runningMatches.set(0));
  }

  private void sweep() {

    Catalogue catalogue = templates.world().catalogue();
    long nowMs = dispatcher.context().clock().nowMs();
    job.run(db -> sweep(db, catalogue, nowMs), this::announce);
  }

  private static Sweep sweep(Handle db, Catalogue catalogue, long nowMs) {
    List<Long> deserted = MatchTable.deserted(db, MAX_ENDS_PER_SWEEP);
    List<Long> overdue = MatchTable.overdue(db, nowMs, MAX_ENDS_PER_SWEEP);
    int ended = deserted.size() + overdue.size();
    if (ended > 0) {
      MatchResults results = new MatchResults(db, catalogue, nowMs);
      Locks.take(db, results.locksFor(Stream.concat(deserted.stream(), overdue.stream()).toList()));
      deserted.forEach(results::abandon);
      overdue.forEach(results::callTime);
    }
    List<Long> spent = MatchTable.spentInstances(db, nowMs - LINGER_MS);
    spent.forEach(id -> InstanceTable.remove(db, id));
    spent.forEach(id -> SeatTable.removeOfDeleted(db, id));
    if (!spent.isEmpty()) {
      MatchTable.forgetEndedBefore(db, nowMs - REMEMBER_MS);
    }
    return new Sweep(ended, MatchTable.runningCount(db), !spent.isEmpty());
  }

  private void announce(Sweep done) {
    metrics.runningMatches.set(done.running);
    if (done.instancesChanged) {
      templates.instances().reread();
    }
    if (done.ended > 0) {
      dispatcher.changes().hint();
    }
    if (done.ended >= MAX_ENDS_PER_SWEEP && job.mayRun()) {
      sweep();
    }
  }
}
