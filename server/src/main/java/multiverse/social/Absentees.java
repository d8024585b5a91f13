package multiverse.social;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import multiverse.ledger.Catalogue;
import multiverse.matches.Referee;
import multiverse.places.Places;
import multiverse.runtime.RoleSettings;
import multiverse.settings.Settings;
import multiverse.social.desk.Chore;
import multiverse.social.desk.Desk;
import multiverse.social.desk.Patron;
import multiverse.social.desk.Service;
import multiverse.social.party.PartyChange;
import multiverse.tables.PartyTable;
import org.jdbi.v3.core.Handle;

/** Takes those who have logged out, or stay away too long, out of parties, queues and matches. */
final class Absentees implements Service {
  private static final long ROLL_CALL_MS = 2000;

  private final Desk desk;
  private final Places places;
  private final Chore rollCall;
  private final long graceMs;
  private final Set<Long> leaving = new LinkedHashSet<>();

  /** Counted in roll calls, so that neither an outage nor a stall of this role counts. */
  private Map<Long, Long> absentMs = new HashMap<>();

  Absentees(Desk desk, Places places) {
    this.places = places;
    this.desk = desk;
    rollCall = new Chore(desk, "roll_call");
    Settings settings = desk.context().settings();
    graceMs = settings.get(RoleSettings.RESUME_GRACE_MS) + settings.get(RoleSettings.LEASE_MS);
  }

  @Override
  public void start() {
    desk.context().loop().every(ROLL_CALL_MS, this::callRoll);
  }

  @Override
  public void onWhereabouts(Patron player) {
    absentMs.remove(player.oid());
  }

  @Override
  public void onLogout(Patron player) {
    if (leaving.isEmpty()) {
      desk.context().loop().execute(this::withdrawLeavers);
    }
    leaving.add(player.oid());
  }

  private void callRoll() {
    if (rollCall.mayRun()) {
      rollCall.read(PartyTable::engaged, this::noteAbsent);
    } else if (!desk.isSteward()) {
      absentMs.clear();
    }
  }

  private void noteAbsent(List<Long> engaged) {
    Map<Long, Long> stillAbsentMs = new HashMap<>();
    for (long oid : engaged) {
      if (desk.online(oid) == null) {
        long awayMs = absentMs.getOrDefault(oid, -ROLL_CALL_MS) + ROLL_CALL_MS;
        stillAbsentMs.put(oid, awayMs);
        if (awayMs >= graceMs) {
          leaving.add(oid);
        }
      }
    }
    absentMs = stillAbsentMs;
    withdrawLeavers();
  }

  /** If this fails, the roll call finds them. */
  private void withdrawLeavers() {
    List<Long> oids = List.copyOf(leaving);
    leaving.clear();
    if (!oids.isEmpty()) {
      Catalogue catalogue = places.world().catalogue();
      long nowMs = desk.context().clock().nowMs();
      desk.context()
          .inStore(
              "withdraw",
              db -> withdraw(db, oids, catalogue, nowMs),
              changed -> {
                if (changed) {
                  desk.changes().hint();
                }
              },
              failure -> {});
    }
  }

  private static boolean withdraw(Handle db, List<Long> oids, Catalogue catalogue, long nowMs) {
    List<Long> engaged = oids.stream().filter(oid -> PartyTable.isEngaged(db, oid)).toList();
    for (long oid : engaged) {
      new PartyChange(db).withdraw(oid);
    }
    if (!engaged.isEmpty()) {
      new Referee(db, catalogue, nowMs).forfeit(engaged);
    }
    return !engaged.isEmpty();
  }
}
