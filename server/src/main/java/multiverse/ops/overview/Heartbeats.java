package multiverse.ops.overview;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import multiverse.cluster.membership.MemberView;
import multiverse.cluster.messages.Member;
import multiverse.protocol.Overview;
import multiverse.time.Clock;
import org.jspecify.annotations.Nullable;

/** Turns heartbeats into what the overview shows of each role: its figures, state and events. */
final class Heartbeats {
  /** Two missed beats, with some slack. */
  static final long SILENCE_MS = 2500;

  /** Bounds the list of roles that are down, since a container restarts under a new name. */
  static final int MAX_DOWN = 64;

  /** Beats also come between the regular ones, too close together to take a rate from. */
  private static final long MIN_RATE_WINDOW_MS = 800;

  enum State {
    HEARD,
    SILENT,
    /** Silent for a whole lease, after which the others take over its work. */
    DOWN
  }

  /** One run of a role, from its start to its end. */
  static final class Run {
    Member member;
    State state = State.HEARD;
    long heardMs;
    long downMs;
    private long rateSinceMs;
    private long messagesThen;
    private double messagesPerS;

    private Run(Member member, long nowMs) {
      this.member = member;
      rateSinceMs = nowMs;
      messagesThen = member.getMessages();
    }

    String name() {
      return member.getName();
    }

    Overview.Member describe(long nowMs) {
      return Overview.Member.newBuilder()
          .setName(member.getName())
          .setRole(member.getKind().name().toLowerCase(Locale.ROOT))
          .setPhase(member.getPhase().name().toLowerCase(Locale.ROOT))
          .setHost(member.getEndpoint().getHost())
          .setWebPort(member.getEndpoint().getWebPort())
          .setPlayers(member.getPlayers())
          .setMobs(member.getMobs())
          .setTerritory(member.getTerritory())
          .setMessagesPerS(messagesPerS)
          .setTickMs(member.getTickMs())
          .setFlushIntervalMs(member.getFlushIntervalMs())
          .setSilentMs(state == State.HEARD ? 0 : Math.max(1, nowMs - heardMs))
          .build();
    }

    private void update(Member latest, long nowMs) {
      member = latest;
      state = State.HEARD;
      heardMs = nowMs;
      long windowMs = nowMs - rateSinceMs;
      if (windowMs >= MIN_RATE_WINDOW_MS) {
        messagesPerS = 1000.0 * (latest.getMessages() - messagesThen) / windowMs;
        messagesThen = latest.getMessages();
        rateSinceMs = nowMs;
      }
    }
  }

  private final long leaseMs;
  private final ClusterEvents events;
  private final Map<String, Run> byName = new TreeMap<>();
  private final MemberView view;

  Heartbeats(long leaseMs, ClusterEvents events, Clock clock) {
    this.leaseMs = leaseMs;
    this.events = events;
    view = new MemberView(clock, leaseMs, MemberView.LONGEST_PERIOD_MS);
  }

  void hear(Member member, long nowMs) {
    if (nowMs - anyHeardMs() > SILENCE_MS) {
      // After an outage each process reconnects on its own, and is given time for that.
      view.noteBusBack();
    } else {
      view.noteBusUp();
    }
    view.hear(member);
    Run run = byName.get(member.getName());
    boolean known = run != null && run.member.getId().equals(member.getId());
    if (member.getPhase() == Member.Phase.STOPPED) {
      if (known) {
        byName.remove(member.getName());
        events.add(member.getName() + " has stopped");
      }
      return;
    }
    if (run != null && known) {
      noteChanges(run, member);
    } else {
      noteStart(run, member);
      run = new Run(member, nowMs);
      byName.put(member.getName(), run);
    }
    run.update(member, nowMs);
  }

  /** Marks those whose silence has grown long enough. */
  void checkSilence(long nowMs) {
    for (Run run : byName.values()) {
      long silentMs = view.silentMs(run.member.getId());
      if (silentMs >= Math.max(leaseMs, SILENCE_MS)) {
        markDown(run, nowMs);
      } else if (silentMs >= SILENCE_MS && run.state == State.HEARD) {
        run.state = State.SILENT;
        events.addFailure(run.name() + " has fallen silent");
      }
    }
    byName.values().stream()
        .filter(run -> run.state == State.DOWN)
        .sorted(Comparator.comparingLong((Run run) -> run.downMs).reversed())
        .skip(MAX_DOWN)
        .toList()
        .forEach(run -> byName.remove(run.name()));
  }

  void markDown(Run run, long nowMs) {
    if (run.state != State.DOWN) {
      run.state = State.DOWN;
      run.downMs = nowMs;
      events.addFailure(run.name() + " is down");
    }
  }

  /** By name. Those that stopped in good order are forgotten. */
  Collection<Run> runs() {
    return byName.values();
  }

  /** True once every role that runs has had the time to be heard. */
  boolean hasHeardAll() {
    return view.busUpMs() >= SILENCE_MS;
  }

  long anyHeardMs() {
    return view.busSeenUpAtMs();
  }

  private void noteChanges(Run run, Member latest) {
    if (run.state != State.HEARD) {
      events.add(run.name() + " is heard again");
    }
    if (latest.getPhase() == Member.Phase.DRAINING && run.member.getPhase() != latest.getPhase()) {
      events.add(run.name() + " is draining");
    }
  }

  private void noteStart(@Nullable Run before, Member member) {
    if (before != null && before.state == State.HEARD) {
      events.addFailure(member.getName() + " has started again, without having stopped in order");
    } else if (before != null) {
      events.add(member.getName() + " has started again");
    } else if (hasHeardAll() || member.getPhase() == Member.Phase.STARTING) {
      events.add(member.getName() + " has started");
    }
  }
}
