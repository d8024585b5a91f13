package multiverse.cluster.membership;

import java.util.List;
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

  private final RoleContext context;
  private final Member.Kind kind;
  private final Consumer<Member.Builder> describe;
  private final long leaseMs;
  private final long periodMs;
  private final MemberView view;
  private String id;
  private Member.Phase phase = Member.Phase.STARTING;
  private Runnable onChange = () -> {};

  /** When it sent the latest of its own heartbeats that has come back. */
  private long echoSentMs;

  private boolean mobsHaveRun;

  /** {@code describe} adds the role's own figures to each heartbeat. */
  public Membership(RoleContext context, Member.Kind kind, Consumer<Member.Builder> describe) {
    this.context = context;
    this.kind = kind;
    this.describe = describe;
    leaseMs = context.settings().get(RoleSettings.LEASE_MS);
    periodMs = Math.min(MemberView.LONGEST_PERIOD_MS, leaseMs / BEATS_PER_LEASE);
    view = new MemberView(context.clock(), leaseMs, periodMs);
    id = MemberIds.fresh(context);
  }

  /** {@code onChange} runs when a member comes or changes phase, and at each own heartbeat. */
  public void start(Runnable onChange) {
    this.onChange = onChange;
    view.noteBusBack();
    echoSentMs = context.clock().nowMs();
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

  /** Starts again under a new id, after the others have given this member up. */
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
    return context.clock().nowMs() - view.busSeenUpAtMs() < leaseMs / 2;
  }

  /**
   * True once it has heard a mob role serve, or heard of that from a world manager or a proxy. So
   * the knowledge lasts until all of those stop together.
   */
  public boolean mobsHaveRun() {
    return mobsHaveRun;
  }

  public boolean isGone(String memberId) {
    return view.isGone(memberId);
  }

  public List<Member> alive(Member.Kind wanted) {
    return view.alive(wanted);
  }

  /** Members to give new work to: serving, and heard within half a lease. */
  public List<Member> serving(Member.Kind wanted) {
    return alive(wanted).stream()
        .filter(
            member ->
                member.getPhase() == Member.Phase.SERVING
                    && view.silentMs(member.getId()) < leaseMs / 2)
        .toList();
  }

  private void beat() {
    Member.Builder member =
        Member.newBuilder().setName(context.name()).setId(id).setKind(kind).setPhase(phase);
    describe.accept(member.setSentMs(context.clock().nowMs()).setMobsHaveRun(mobsHaveRun));
    context.bus().publish(Topics.MEMBERS, member.build());
  }

  private void hear(Member member) {
    boolean own = member.getId().equals(id);
    if (own) {
      view.noteBusUp();
      echoSentMs = member.getSentMs();
    }
    mobsHaveRun |=
        switch (member.getKind()) {
          case MOB -> member.getPhase() == Member.Phase.SERVING;
          case WORLD_MANAGER, PROXY -> member.getMobsHaveRun();
          default -> false;
        };
    Member before = view.hear(member);
    if (before == null && !own && phase != Member.Phase.STOPPED) {
      // The newcomer need not wait a period to learn of this member.
      beat();
    }
    if (own || before == null || before.getPhase() != member.getPhase()) {
      onChange.run();
    }
  }
}
