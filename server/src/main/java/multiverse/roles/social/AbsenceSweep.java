package multiverse.roles.social;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import multiverse.game.changes.Locks;
import multiverse.game.economy.Catalogue;
import multiverse.game.instances.WorldTemplates;
import multiverse.game.matches.MatchResults;
import multiverse.platform.role.RoleSettings;
import multiverse.roles.social.dispatch.OnlinePlayer;
import multiverse.roles.social.dispatch.PeriodicJob;
import multiverse.roles.social.dispatch.Service;
import multiverse.roles.social.dispatch.SocialDispatcher;
import multiverse.roles.social.party.PartyChange;
import multiverse.roles.social.party.PartyTable;
import multiverse.settings.Settings;
import org.jdbi.v3.core.Handle;

/** Takes those who have logged out, or stay away too long, out of parties, queues and matches. */
final class AbsenceSweep implements Service {
  private static final long CHECK_MS = 2000;

  private final SocialDispatcher dispatcher;
  private final WorldTemplates templates;
  private final PeriodicJob job;
  private final long graceMs;
  private final Set<Long> leaving = new LinkedHashSet<>();

  /** It grows by one period at each check, so an outage or a stall of this role adds nothing. */
  private Map<Long, Long> absentMs = new HashMap<>();

  AbsenceSweep(SocialDispatcher dispatcher, WorldTemplates templates) {
    this.templates = templates;
    this.dispatcher = dispatcher;
    job = new PeriodicJob(dispatcher, "roll_call");
    Settings settings = dispatcher.context().settings();
    graceMs = settings.get(RoleSettings.RESUME_GRACE_MS) + settings.get(RoleSettings.LEASE_MS);
  }

  @Override
  public void start() {
    job.repeat(
        CHECK_MS, () -> job.read(PartyTable::engaged, this::noteAbsent), () -> absentMs.clear());
  }

  @Override
  public void onWhereabouts(OnlinePlayer player) {
    absentMs.remove(player.oid());
  }

  @Override
  public void onLogout(OnlinePlayer player) {
    if (leaving.isEmpty()) {
      dispatcher.context().loop().execute(this::withdrawLeavers);
    }
    leaving.add(player.oid());
  }

  private void noteAbsent(List<Long> engaged) {
    Map<Long, Long> stillAbsentMs = new HashMap<>();
    for (long oid : engaged) {
      if (dispatcher.online(oid) == null) {
        long awayMs = absentMs.getOrDefault(oid, -CHECK_MS) + CHECK_MS;
        stillAbsentMs.put(oid, awayMs);
        if (awayMs >= graceMs) {
          leaving.add(oid);
        }
      }
    }
    absentMs = stillAbsentMs;
    withdrawLeavers();
  }

  /** If this fails, a later check finds them absent. */
  private void withdrawLeavers() {
    List<Long> oids = List.copyOf(leaving);
    leaving.clear();
    if (!oids.isEmpty()) {
      Catalogue catalogue = templates.world().catalogue();
      long nowMs = dispatcher.context().clock().nowMs();
      dispatcher
          .context()
          .inStore(
              "withdraw",
              db -> withdraw(db, oids, catalogue, nowMs),
              changed -> {
                if (changed) {
                  dispatcher.changes().hint();
                }
              },
              failure -> {});
    }
  }

  private static boolean withdraw(Handle db, List<Long> oids, Catalogue catalogue, long nowMs) {
    List<Long> engaged = oids.stream().filter(oid -> PartyTable.isEngaged(db, oid)).toList();
    if (engaged.isEmpty()) {
      return false;
    }
    MatchResults results = new MatchResults(db, catalogue, nowMs);
    Locks.takeAllOf(
        db,
        () -> {
          Set<Long> concerned = results.locksForForfeit(engaged);
          engaged.forEach(oid -> concerned.addAll(PartyTable.circle(db, oid)));
          return concerned;
        });
    engaged.forEach(new PartyChange(db)::withdraw);
    results.forfeit(engaged);
    return true;
  }
}
