package multiverse.roles.mob;

import java.util.List;
import multiverse.cluster.membership.Membership;
import multiverse.cluster.messages.Member;
import multiverse.cluster.territory.TerritoryWatch;
import multiverse.platform.role.RoleContext;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether a new mob role joins a running world, or the whole world has started again. In
 * that case it has the store forget the mobs that were spawned and despawned before.
 */
final class RestartCheck {
  /** Long enough for everyone's next heartbeat, should their greetings have been lost. */
  private static final long LISTEN_MS = 1100;

  private final RoleContext context;
  private final Membership membership;
  private final TerritoryWatch territory;
  private final Runnable onDone;
  private MobTable.@Nullable Summary stored;
  private long storedAsOfMs;
  private boolean busy;
  private boolean done;

  RestartCheck(
      RoleContext context, Membership membership, TerritoryWatch territory, Runnable onDone) {
    this.context = context;
    this.membership = membership;
    this.territory = territory;
    this.onDone = onDone;
  }

  /** Call at each change of the membership or the territory. It also retries what has failed. */
  void advance() {
    if (done || busy) {
      return;
    }
    if (membership.mobsHaveRun()) {
      finish();
    } else if (stored == null) {
      busy = true;
      context.inStore("start mobs", MobTable::summarize, this::onSummary, failure -> busy = false);
    } else if (territory.isUsable() && (stored.isEmpty() || hasHeardEveryone())) {
      startAfresh(stored.version());
    }
  }

  private void onSummary(MobTable.Summary summary) {
    busy = false;
    stored = summary;
    storedAsOfMs = context.clock().nowMs();
    context.loop().schedule(LISTEN_MS, this::advance);
    advance();
  }

  private boolean hasHeardEveryone() {
    List<String> heard =
        membership.alive(Member.Kind.WORLD_MANAGER).stream().map(Member::getId).toList();
    return context.clock().nowMs() - storedAsOfMs >= LISTEN_MS
        && membership.isBusUp()
        && heard.containsAll(territory.current().managers());
  }

  private void startAfresh(long version) {
    busy = true;
    long nowMs = context.clock().nowMs();
    context.inStore(
        "start mobs",
        db -> {
          MobTable.startAfresh(db, version, nowMs);
          return true;
        },
        committed -> finish(),
        failure -> busy = false);
  }

  private void finish() {
    done = true;
    onDone.run();
  }
}
