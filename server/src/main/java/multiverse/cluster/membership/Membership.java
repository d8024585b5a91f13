package multiverse.cluster.membership;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import multiverse.cluster.messages.Member;
import multiverse.cluster.messages.Topics;
import multiverse.platform.role.RoleContext;
import multiverse.platform.role.RoleSettings;

/**
 * Sends a role's heartbeat, and keeps track of everyone's. Silence is measured only while this role
 * hears its own heartbeats come back, so neither a bus outage nor its own stall expires a lease.
 */
public final class Membership {
  private static final int BEATS_PER_LEASE = 5;
  private static final int LEASES_REMEMBERED = 100;

  private final RoleContext context;
  private final Member.Kind kind;
  private final Consumer<Member.Builder> describe;
  private final long leaseMs;
  private final long periodMs;
  private final Map<String, Member> members = new TreeMap<>();
  private final Map<String, Long> heardAtUpMs = new HashMap<>();
  private String id;
  private Member.Phase phase = Member.Phase.STARTING;
  private Runnable onChange = () -> {};
  private long upMs;
  private long echoMs;
  private long echoSentMs;

  /** {@code describe} adds the role's own figures to each heartbeat. */
  public Membership(RoleContext context, Member.Kind kind, Consumer<Member.Builder> describe) {
    this.context = context;
    this.kind = kind;
    this.describe = describe;
    leaseMs = context.settings().get(RoleSettings.LEASE_MS);
    periodMs = Math.min(1000, leaseMs / BEATS_PER_LEASE);
    id = MemberIds.fresh(context);
  }

  /** {@code onChange} runs when a member comes or changes phase, and at each own heartbeat. */
  public void start(Runnable onChange) {
    this.onChange = onChange;
    echoMs = context.clock().nowMs();
    echoSentMs = echoMs;
    context.bus().subscribe(Topics.MEMBERS, this::hear);
    context
        .loop()
        .every(
            periodMs,
            () -> {
              if (phase != Member.Phase.STOPPED) {
                beat();
              }
            });
    beat();
  }

  public String id() {
    return id;
  }

  /** Starts again as a stranger, after the others have given this member up. */
  public void renewId() {
    id = MemberIds.fresh(context);
    enter(Member.Phase.STARTING);
  }

  public Member.Phase phase() {
    return phase;
  }

  public void enter(Member.Phase next) {
    phase = next;
    beat();
  }

  /** False once none of its heartbeats of the last lease has come back: others may give it up. */
  public boolean holdsLease() {
    return context.clock().nowMs() - echoSentMs < leaseMs;
  }

  public boolean isBusUp() {
    return context.clock().nowMs() - echoMs < leaseMs / 2;
  }

  /**
   * True if it has stopped, or been silent for a lease. A stranger's lease starts when asked about.
   */
  public boolean isGone(String memberId) {
    Member member = members.get(memberId);
    return (member != null && member.getPhase() == Member.Phase.STOPPED)
        || upMs - heardAtUpMs.computeIfAbsent(memberId, unused -> upMs) >= leaseMs;
  }

  /** Members of a kind that are not gone, in any phase. */
  public List<Member> alive(Member.Kind wanted) {
    return members.values().stream()
        .filter(member -> member.getKind() == wanted && !isGone(member.getId()))
        .toList();
  }

  /** Members to give new work to: serving, and heard within half a lease. */
  public List<Member> serving(Member.Kind wanted) {
    return alive(wanted).stream()
        .filter(
            member ->
                member.getPhase() == Member.Phase.SERVING
                    && upMs - heardAtUpMs.getOrDefault(member.getId(), 0L) < leaseMs / 2)
        .toList();
  }

  private void beat() {
    Member.Builder member =
        Member.newBuilder().setName(context.name()).setId(id).setKind(kind).setPhase(phase);
    describe.accept(member.setSentMs(context.clock().nowMs()));
    context.bus().publish(Topics.MEMBERS, member.build());
  }

  private void hear(Member member) {
    boolean own = member.getId().equals(id);
    if (own) {
      long nowMs = context.clock().nowMs();
      upMs += Math.max(0, Math.min(nowMs - echoMs, periodMs));
      echoMs = nowMs;
      echoSentMs = member.getSentMs();
      heardAtUpMs.values().removeIf(heardMs -> upMs - heardMs > LEASES_REMEMBERED * leaseMs);
      members.keySet().retainAll(heardAtUpMs.keySet());
    }
    heardAtUpMs.put(member.getId(), upMs);
    Member before = members.put(member.getId(), member);
    if (before == null) {
      // A restarted member replaces its predecessor without waiting for the lease.
      members.replaceAll(
          (otherId, other) ->
              other.getName().equals(member.getName()) && !otherId.equals(member.getId())
                  ? other.toBuilder().setPhase(Member.Phase.STOPPED).build()
                  : other);
      if (!own && phase != Member.Phase.STOPPED) {
        beat();
      }
    }
    if (own || before == null || before.getPhase() != member.getPhase()) {
      onChange.run();
    }
  }
}
