package multiverse.ops.overview;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import multiverse.cluster.membership.MemberIds;
import multiverse.cluster.messages.Assignment;
import multiverse.cluster.messages.Member;
import multiverse.cluster.messages.Topics;
import multiverse.cluster.territory.Territory;
import multiverse.cluster.territory.TerritoryWatch;
import multiverse.ops.overview.Heartbeats.Run;
import multiverse.ops.overview.Heartbeats.State;
import multiverse.platform.role.RoleContext;
import multiverse.platform.role.RoleSettings;
import multiverse.protocol.Overview;

/** Puts into words which processes are down, whether the bus is, and what has taken over. */
final class ClusterHealth {
  /**
   * A process that is down, and whose work others took over, is listed as a trouble for this long.
   */
  static final long NOTICE_MS = 60_000;

  private static final long CHECK_MS = 250;

  private final RoleContext context;
  private final TerritoryWatch territory;
  private final ClusterEvents events;
  private final Heartbeats heartbeats;

  /** What has been said of each role that is down, by its id. */
  private final Map<String, String> takeovers = new HashMap<>();

  private Territory known = Territory.NONE;
  private boolean busDown;
  private long checkedMs;
  private long awakeSinceMs;

  ClusterHealth(RoleContext context, TerritoryWatch territory) {
    this.context = context;
    this.territory = territory;
    events = new ClusterEvents(context.clock());
    heartbeats =
        new Heartbeats(context.settings().get(RoleSettings.LEASE_MS), events, context.clock());
  }

  void start() {
    checkedMs = nowMs();
    awakeSinceMs = checkedMs;
    context.bus().subscribe(Topics.MEMBERS, this::hear);
    territory.onChange(this::onTerritoryChange);
    context.loop().every(CHECK_MS, this::check);
  }

  void describe(Overview.Builder overview) {
    for (Run run : heartbeats.runs()) {
      if (run.state == State.DOWN) {
        overview.addDown(run.describe(nowMs()));
      } else {
        overview.addMembers(run.describe(nowMs()));
      }
    }
    overview
        .addAllEvents(events.recent())
        .addAllTroubles(busDown ? List.of(busTrouble()) : troubles())
        .setBusDown(busDown)
        .setBalancingPaused(known.assignment().getPaused())
        .setWorldStale(busDown || hasTerrainWithoutManager());
  }

  private void hear(Member member) {
    if (busDown) {
      busDown = false;
      events.add("The bus is back, after " + secondsSince(heartbeats.anyHeardMs()));
    }
    heartbeats.hear(member, nowMs());
  }

  private void check() {
    if (nowMs() - checkedMs > Heartbeats.SILENCE_MS) {
      events.addFailure(context.name() + " stood still for " + secondsSince(checkedMs));
    }
    if (nowMs() - checkedMs > Heartbeats.SILENCE_MS / 2) {
      // What came meanwhile has not been read yet, which is no fault of the bus.
      awakeSinceMs = nowMs();
    }
    checkedMs = nowMs();
    // This process's own heartbeat goes through the bus too, so total silence means an outage.
    if (!busDown
        && nowMs() - Math.max(awakeSinceMs, heartbeats.anyHeardMs()) > Heartbeats.SILENCE_MS) {
      busDown = true;
      events.addFailure("The bus is down, or " + context.name() + " is cut off from it");
    }
    heartbeats.checkSilence(nowMs());
    List<Run> down = heartbeats.runs().stream().filter(run -> run.state == State.DOWN).toList();
    takeovers.keySet().retainAll(down.stream().map(run -> run.member.getId()).toList());
    down.stream().filter(run -> !isManager(run)).forEach(this::noteTakeover);
  }

  /** The work of any role but a world manager goes to all of its kind that still serve. */
  private void noteTakeover(Run down) {
    Member.Kind kind = down.member.getKind();
    List<String> heirs =
        heartbeats.runs().stream()
            .filter(run -> run.member.getKind() == kind && run.state == State.HEARD)
            .filter(run -> run.member.getPhase() == Member.Phase.SERVING)
            .map(Run::name)
            .toList();
    if (!heirs.isEmpty() && !takeovers.containsKey(down.member.getId())) {
      String work =
          switch (kind) {
            case LOGIN -> "logins";
            case MOB -> "mobs";
            default -> "players";
          };
      String text = "The %s of %s go to %s".formatted(work, down.name(), String.join(", ", heirs));
      takeovers.put(down.member.getId(), text);
      events.add(text);
    }
  }

  private void onTerritoryChange() {
    Territory next = territory.current();
    for (String id : known.managers()) {
      Set<String> heirs = known.heirsOf(id, next);
      if (next.givesTerrainTo(id) || heirs.isEmpty()) {
        continue;
      }
      String text =
          "The terrain of %s has gone to %s"
              .formatted(
                  MemberIds.nameOf(id),
                  String.join(", ", heirs.stream().map(MemberIds::nameOf).toList()));
      for (Run run : heartbeats.runs()) {
        if (run.member.getId().equals(id)
            && run.member.getPhase() != Member.Phase.DRAINING
            && !next.includes(id)
            && nowMs() - run.heardMs >= Math.min(Heartbeats.SILENCE_MS, leaseMs())) {
          // The survivors' lease may run out a moment before the one that is counted here.
          heartbeats.markDown(run, nowMs());
          takeovers.put(id, text);
        }
      }
      events.add(text);
    }
    if (known.version() > 0) {
      noteBalancing(known.assignment(), next.assignment());
    }
    known = next;
  }

  private void noteBalancing(Assignment before, Assignment after) {
    if (after.getRebalances() != before.getRebalances()) {
      events.add("The territory has changed to share the load");
    }
    if (after.getPaused() != before.getPaused()) {
      events.add("An operator has " + (after.getPaused() ? "paused" : "resumed") + " balancing");
    }
  }

  private String busTrouble() {
    return "The bus is down, or %s is cut off from it: no process has been heard for %s."
        .formatted(context.name(), secondsSince(heartbeats.anyHeardMs()));
  }

  private List<String> troubles() {
    List<String> troubles = new ArrayList<>();
    for (Run run : heartbeats.runs()) {
      String takeover = takeovers.get(run.member.getId());
      if (run.state == State.SILENT) {
        troubles.add(run.name() + " has been silent for " + secondsSince(run.heardMs) + ".");
      } else if (run.state == State.DOWN && !isRunning(run.member.getKind())) {
        troubles.add(run.name() + " is down, and nothing has taken over.");
      } else if (run.state == State.DOWN && isManager(run) && known.includes(run.member.getId())) {
        troubles.add(run.name() + " is down, and its terrain has not been taken over yet.");
      } else if (run.state == State.DOWN && nowMs() - run.downMs < NOTICE_MS) {
        troubles.add(run.name() + " is down." + (takeover == null ? "" : " " + takeover + "."));
      }
    }
    if (heartbeats.hasHeardAll() && !isRunning(Member.Kind.WORLD_MANAGER)) {
      troubles.add("No world manager is running, so the world stands still.");
    }
    if (heartbeats.hasHeardAll() && !isRunning(Member.Kind.PROXY)) {
      troubles.add("No proxy is running, so nobody can play or watch.");
    }
    return troubles;
  }

  private boolean hasTerrainWithoutManager() {
    List<String> heard =
        heartbeats.runs().stream()
            .filter(run -> run.state == State.HEARD)
            .map(run -> run.member.getId())
            .toList();
    return heartbeats.hasHeardAll()
        && (!isRunning(Member.Kind.WORLD_MANAGER)
            || known.managers().stream()
                .anyMatch(id -> known.givesTerrainTo(id) && !heard.contains(id)));
  }

  private boolean isRunning(Member.Kind kind) {
    return heartbeats.runs().stream()
        .anyMatch(run -> run.member.getKind() == kind && run.state != State.DOWN);
  }

  private static boolean isManager(Run run) {
    return run.member.getKind() == Member.Kind.WORLD_MANAGER;
  }

  private long leaseMs() {
    return context.settings().get(RoleSettings.LEASE_MS);
  }

  private String secondsSince(long thenMs) {
    return Math.round((nowMs() - thenMs) / 1000.0) + " s";
  }

  private long nowMs() {
    return context.clock().nowMs();
  }
}
