package multiverse.cluster.membership;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;
import multiverse.cluster.messages.Member;
import multiverse.cluster.messages.Topics;
import multiverse.platform.bus.Bus;
import multiverse.time.Clock;
import org.jspecify.annotations.Nullable;

/**
 * The latest heartbeat of each member, and how long each has been silent. Silence counts only while
 * the bus is known to work, so members are not blamed for its outage or for the listener's stall.
 */
public final class MemberView {
  /** Long enough to hear everyone's heartbeat. */
  public static final Duration LISTENING_TIME = Duration.ofMillis(1500);

  public static final long LONGEST_PERIOD_MS = 1000;
  private static final long RECENT_MS = 4000;
  private static final int LEASES_REMEMBERED = 100;

  /** A member that was asked about before it was heard has a heartbeat without a name. */
  private record Heard(Member member, long atMs, long atBusUpMs) {}

  private final Clock clock;
  private final long leaseMs;
  private final long periodMs;
  private final Map<String, Heard> byId = new ConcurrentSkipListMap<>();
  private long busUpMs;
  private long busSeenUpAtMs;

  /** {@code periodMs} is how often {@link #noteBusUp} is called while all is well. */
  public MemberView(Clock clock, long leaseMs, long periodMs) {
    this.clock = clock;
    this.leaseMs = leaseMs;
    this.periodMs = periodMs;
    busSeenUpAtMs = clock.nowMs();
  }

  /** A view for {@link #members}. It has its own clock, since the world's may not be known yet. */
  public static MemberView listeningTo(Bus bus) {
    MemberView view =
        new MemberView(() -> System.nanoTime() / 1_000_000, RECENT_MS, LONGEST_PERIOD_MS);
    bus.subscribe(
        Topics.MEMBERS,
        member -> {
          view.noteBusUp();
          view.hear(member);
        });
    return view;
  }

  /** Counts the time since the last call, up to one period, as time in which the bus worked. */
  public void noteBusUp() {
    long nowMs = clock.nowMs();
    busUpMs += Math.max(0, Math.min(nowMs - busSeenUpAtMs, periodMs));
    busSeenUpAtMs = nowMs;
    byId.values().removeIf(heard -> busUpMs - heard.atBusUpMs > LEASES_REMEMBERED * leaseMs);
  }

  /** As {@link #noteBusUp}, but forgives all silence so far. */
  public void noteBusBack() {
    busSeenUpAtMs = clock.nowMs();
    byId.replaceAll((id, heard) -> new Heard(heard.member, heard.atMs, busUpMs));
  }

  /** For how long the bus has been known to work, in all. */
  public long busUpMs() {
    return busUpMs;
  }

  public long busSeenUpAtMs() {
    return busSeenUpAtMs;
  }

  /** Returns the member's previous heartbeat, or null if this is its first. */
  public @Nullable Member hear(Member member) {
    Heard before = byId.put(member.getId(), new Heard(member, clock.nowMs(), busUpMs));
    if (before != null && !before.member.getName().isEmpty()) {
      return before.member;
    }
    // A restarted member replaces its predecessor without waiting for the lease.
    byId.replaceAll(
        (id, other) ->
            other.member.getName().equals(member.getName()) && !id.equals(member.getId())
                ? new Heard(
                    other.member.toBuilder().setPhase(Member.Phase.STOPPED).build(),
                    other.atMs,
                    other.atBusUpMs)
                : other);
    return null;
  }

  /** The silence of a member that was never heard starts when it is first asked about. */
  public long silentMs(String id) {
    return busUpMs - heardOf(id).atBusUpMs;
  }

  /** True if it has stopped, or been silent for a lease. */
  public boolean isGone(String id) {
    Heard heard = heardOf(id);
    return heard.member.getPhase() == Member.Phase.STOPPED || busUpMs - heard.atBusUpMs >= leaseMs;
  }

  /** Members of a kind that are not gone, in any phase. */
  public List<Member> alive(Member.Kind kind) {
    return running()
        .map(Heard::member)
        .filter(member -> member.getKind() == kind && !isGone(member.getId()))
        .toList();
  }

  /** By name, those heard in the last few seconds, whatever the bus did. Thread-safe. */
  public Map<String, Member> members() {
    Map<String, Member> byName = new TreeMap<>();
    running()
        .filter(heard -> clock.nowMs() - heard.atMs < RECENT_MS)
        .forEach(heard -> byName.put(heard.member.getName(), heard.member));
    return byName;
  }

  private Stream<Heard> running() {
    return byId.values().stream()
        .filter(
            heard ->
                !heard.member.getName().isEmpty()
                    && heard.member.getPhase() != Member.Phase.STOPPED);
  }

  private Heard heardOf(String id) {
    return byId.computeIfAbsent(id, unused -> new Heard(Member.getDefaultInstance(), 0, busUpMs));
  }

  /** A member's players or territory, for a person to read. */
  public static String describe(Member member) {
    return switch (member.getKind()) {
      case PROXY -> member.getPlayers() + " players on port " + member.getEndpoint().getPort();
      case WORLD_MANAGER ->
          "territory: %s, %d players%s"
              .formatted(
                  member.getTerritory(),
                  member.getPlayers(),
                  member.getBalancingPaused() ? ", balancing paused" : "");
      case MOB -> member.getMobs() + " mobs";
      case SOCIAL -> "serving " + member.getPlayers() + " players";
      default -> "taking logins";
    };
  }
}
