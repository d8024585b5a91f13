package multiverse.cluster.ownership;

import com.google.common.primitives.Longs;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import multiverse.cluster.messages.BlockKey;
import multiverse.cluster.messages.EntityState;
import multiverse.cluster.messages.Epoch;
import multiverse.cluster.messages.Epochs;
import multiverse.cluster.messages.Input;
import multiverse.cluster.messages.Notice;
import multiverse.cluster.messages.Placement;
import multiverse.cluster.messages.Placements;
import multiverse.cluster.messages.Report;
import multiverse.cluster.messages.Request;
import multiverse.cluster.messages.ScriptState;
import multiverse.cluster.messages.ScriptStates;
import multiverse.cluster.messages.Status;
import multiverse.cluster.territory.TerritoryWatch;
import multiverse.geometry.Point;
import multiverse.protocol.Appearance;
import multiverse.protocol.Reason;
import org.jspecify.annotations.Nullable;

/** The controller's side of one entity in one session: its owner, its epoch and its inputs. */
public final class ControlledEntity {
  /** Hears what the world says of the entity. */
  public interface Listener {
    /** The owner's latest status, after any notices that came with it. */
    void onStatus(Status status);

    /** Each notice comes once, in order. */
    void onNotice(Notice notice);

    /**
     * {@link ControlledEntity#scriptState} has changed. Comes before the notices that came with it.
     */
    default void onScriptState() {}

    /** Each event comes once, in order, and before the script state that came with it. */
    default void onEvent(Notice.Event event) {}

    /**
     * Its world manager failed, and this command, message or line of chat ran once or not at all.
     */
    void onInDoubt(Input input);

    /** The entity has left, or is no longer this session's. Nothing more is heard. */
    void onEnded(Reason reason);
  }

  private enum Phase {
    /** Asking every world manager to give the entity up. */
    CLAIMING,
    /** Offering it to one. */
    ADMITTING,
    OWNED,
    ENDED
  }

  private static final long FIRST_RETRY_MS = 300;
  private static final long LAST_RETRY_MS = 2000;
  private static final long QUIET_MS = 5000;

  /** Answers to a claim are trusted this long. World managers keep their fences much longer. */
  private static final long CLAIM_LIFETIME_MS = 20_000;

  private final Controller controller;
  private final long session;
  private final boolean trusted;
  private final Appearance appearance;
  private final Listener listener;
  private final InputQueue inputs = new InputQueue();
  private final Set<String> answeredClaim = new HashSet<>(2);

  /** The newest whole state known, with {@link #status} laid over it. */
  private EntityState state;

  private final LastStatus status = new LastStatus();
  private Epoch epoch;
  private Phase phase = Phase.CLAIMING;
  private String owner = "";

  /** A world manager where hooks or events wait for the entity being claimed, or empty. */
  private String hooksWaitAt = "";

  /** Tells the last owner to drop its frozen copy. It is run once a new owner has answered. */
  private @Nullable Runnable forgetRelease;

  private boolean leaving;
  private long mutedUntilMs;
  private long noticesSeen;
  private long claimedMs;
  private long decidedMs;
  private long heardMs;
  private long retryAtMs;
  private long retryPauseMs = FIRST_RETRY_MS;

  ControlledEntity(Controller controller, EntityState stored, long session, Listener listener) {
    this.controller = controller;
    this.session = session;
    this.listener = listener;
    trusted = stored.getTrusted();
    appearance = stored.getAppearance();
    state = stored;
    status.set(stored.getStatus());
    epoch = Epochs.of(session, 0);
  }

  public long oid() {
    return appearance.getOid();
  }

  public long session() {
    return session;
  }

  public boolean isTrusted() {
    return trusted;
  }

  /** As its owner last reported it. */
  public Placement placement() {
    return status.get().getPlacement();
  }

  /** As its owner last reported it. */
  public ScriptState scriptState() {
    return state.getScriptState();
  }

  /** Queues an input, to be applied once and in order. False if the world is too far behind. */
  public boolean offer(Input.Builder input) {
    if (inputs.window.size() >= InputQueue.LIMIT
        && !input.hasSignal()
        && !input.hasMutedUntilMs()) {
      return false;
    }
    if (phase != Phase.ENDED && !leaving) {
      leaving = input.getSignal() == Input.Signal.LEAVE;
      if (phase == Phase.OWNED && inputs.window.size() == 0) {
        awaitAnswer();
      }
      inputs.window.add(input.setReceivedMs(controller.nowMs()).build());
      if (phase == Phase.OWNED) {
        sendInputs();
      }
    }
    return true;
  }

  /** True while its world manager cannot keep up, so that work which can be refused should be. */
  public boolean isOwnerOverloaded() {
    return controller.answerDelayOf(owner).isOverloaded(controller.nowMs());
  }

  /** Tells its present and later owners. Zero is for a player who is not muted. */
  public void muteUntil(long timeMs) {
    if (timeMs != mutedUntilMs) {
      mutedUntilMs = timeMs;
      offer(Input.newBuilder().setMutedUntilMs(timeMs));
    }
  }

  /** Always accepted. */
  public void signal(Input.Signal signal) {
    offer(Input.newBuilder().setSignal(signal));
  }

  void claim() {
    phase = Phase.CLAIMING;
    // The hop tells this round's answers from an earlier round's.
    epoch = Epochs.of(session, epoch.getHop() + 1);
    answeredClaim.clear();
    hooksWaitAt = "";
    claimedMs = controller.nowMs();
    awaitAnswer();
    continueClaim();
  }

  void onTerritoryChange() {
    if (phase == Phase.CLAIMING) {
      // Since the answers so far, a later session may have claimed without asking the newcomers.
      claim();
    } else if (phase != Phase.ENDED && !controller.territory().current().includes(owner)) {
      List<Input> inDoubt = inputs.removeInDoubt();
      claim();
      inDoubt.forEach(listener::onInDoubt);
    }
  }

  void retryIfDue() {
    long nowMs = controller.nowMs();
    if (nowMs < retryAtMs) {
      return;
    }
    retryPauseMs = Math.min(LAST_RETRY_MS, retryPauseMs * 2);
    retryAtMs = nowMs + retryPauseMs;
    switch (phase) {
      case CLAIMING -> continueClaim();
      case ADMITTING -> sendAdmit();
      case OWNED -> {
        inputs.window.rewind();
        sendInputs();
      }
      case ENDED -> {}
    }
  }

  /** An owner says only once that the entity is no longer this session's, and that may be lost. */
  void probeIfQuiet() {
    if (phase == Phase.OWNED && controller.nowMs() - heardMs > QUIET_MS) {
      probe();
    }
  }

  void onReport(String manager, Report report, long territoryVersion) {
    if (report.hasVerdict() && report.getVerdict() == Report.Verdict.SUPERSEDED) {
      if (report.getEpoch().getSession() == session) {
        end(Reason.SUPERSEDED);
      }
    } else if (Epochs.compare(report.getEpoch(), epoch) != 0) {
      // An earlier owner repeats its release until a FORGET reaches it.
      if (report.hasReleased() && phase == Phase.OWNED) {
        controller.forget(manager, oid(), report.getEpoch());
      }
    } else if (phase == Phase.CLAIMING) {
      if (report.hasClaimed()) {
        onClaimed(manager, report.getClaimed());
      }
    } else if (report.hasStatus()) {
      onStatus(report.getStatus());
    } else if (report.hasReleased()) {
      forgetRelease = () -> controller.forget(manager, oid(), report.getEpoch());
      onReleased(report.getReleased(), territoryVersion);
    } else if (report.hasVerdict()) {
      end(leaving ? Reason.LOGGED_OUT : Reason.UNAVAILABLE);
    }
  }

  void end(Reason reason) {
    phase = Phase.ENDED;
    controller.remove(this);
    listener.onEnded(reason);
  }

  private void continueClaim() {
    for (String manager : controller.territory().current().managers()) {
      if (!answeredClaim.contains(manager)) {
        controller.send(manager, request().setOrder(Request.Order.CLAIM).build());
      }
    }
    admitIfAllAnswered();
  }

  private void onClaimed(String manager, Report.Claimed claimed) {
    answeredClaim.add(manager);
    // This session's own states are never newer than what its controller knows.
    Epoch theirs = claimed.getState().getEpoch();
    if (claimed.hasState()
        && theirs.getSession() < session
        && Epochs.compare(theirs, state.getEpoch()) >= 0) {
      // A mob that has left keeps nothing, and starts again with what its template gives it.
      hooksWaitAt = claimed.getHooksWaiting() ? manager : "";
      state =
          claimed.getState().getScriptState().getSerializedSize() > 0
              ? claimed.getState()
              : claimed.getState().toBuilder().setScriptState(state.getScriptState()).build();
      Status.Builder halting =
          Status.newBuilder()
              .setPlacement(state.getStatus().getPlacement())
              // Only a world manager knows of the walls and regions on the way.
              .setHaltMs(controller.nowMs());
      if (state.getStatus().hasPushEnd()) {
        halting.setPushEnd(state.getStatus().getPushEnd());
      }
      status.set(halting.build());
    } else if (claimed.getState().getAllowance().getTimeMs() > state.getAllowance().getTimeMs()) {
      // The save at a logout outranks this state, but the store keeps no allowance.
      state = state.toBuilder().setAllowance(claimed.getState().getAllowance()).build();
    }
    admitIfAllAnswered();
  }

  private void admitIfAllAnswered() {
    TerritoryWatch territory = controller.territory();
    if (controller.nowMs() - claimedMs > CLAIM_LIFETIME_MS) {
      claim();
    } else if (territory.isUsable() && answeredClaim.containsAll(territory.current().managers())) {
      admit();
    }
  }

  private void admit() {
    if (state.getScriptState().equals(ScriptStates.OF_DESPAWNED_MOB)) {
      listener.onNotice(Notice.newBuilder().setDespawn(true).build());
      end(Reason.LOGGED_OUT);
      return;
    }

    phase = Phase.ADMITTING;
    epoch = Epochs.of(session, epoch.getHop() + 1);
    decidedMs = controller.nowMs();
    Point at = currentPosition();
    BlockKey block = blockAt(at);
    state =
        state.toBuilder()
            .setAppearance(appearance)
            .setEpoch(epoch)
            .setTrusted(trusted)
            .setMutedUntilMs(mutedUntilMs)
            .setBlock(block.toWire())
            .setStatus(status.get())
            .build();
    owner =
        hooksWaitAt.isEmpty()
            ? controller.territory().current().ownerOf(block, at.x(), at.z())
            : hooksWaitAt;
    hooksWaitAt = "";
    awaitAnswer();
    sendAdmit();
  }

  private Point currentPosition() {
    Status last = status.get();
    long timeMs = last.hasHaltMs() ? last.getHaltMs() : controller.nowMs();
    return last.hasPlacement()
        ? Placements.trajectory(last.getPlacement()).positionAt(timeMs)
        : Point.ORIGIN;
  }

  private BlockKey blockAt(Point at) {
    BlockKey filed = BlockKey.fromWire(state.getBlock());
    if (!status.get().hasPlacement()) {
      return filed;
    }
    long instance = placement().getInstance();
    return filed.holds(instance, at.x(), at.z()) ? filed : BlockKey.at(instance, at.x(), at.z());
  }

  private void onStatus(Status latest) {
    boolean progress = inputs.acknowledge(latest.getApplied()) || phase == Phase.ADMITTING;
    // Writing it at every move would give the next collection this entity to scan.
    if (phase != Phase.OWNED) {
      phase = Phase.OWNED;
    }
    if (forgetRelease != null) {
      forgetRelease.run();
      forgetRelease = null;
    }
    if (inputs.window.size() == 0) {
      controller.setWaiting(this, false);
    } else if (progress) {
      awaitAnswer();
    }
    sendInputs();
    deliver(latest);
    if (latest.getNoticesCount() > 0) {
      controller.confirm(request().setOrder(Request.Order.CONFIRM).build());
    }
  }

  private void onReleased(EntityState released, long territoryVersion) {
    if (released.getStatus().getNoticesCount() > 0) {
      // The old owner holds back the effects of hooks until these notices are confirmed.
      controller.send(
          owner,
          request()
              .setNoticesSeen(released.getStatus().getLastNotice())
              .setOrder(Request.Order.CONFIRM)
              .build());
    }
    state = released;
    status.set(released.getStatus());
    inputs.acknowledge(released.getStatus().getApplied());
    inputs.window.rewind();
    TerritoryWatch territory = controller.territory();
    // A world manager that joined since the release may not know of a later session: ask them all.
    if (territory.isUsable() && territory.current().version() == territoryVersion) {
      admit();
    } else {
      claim();
    }
    deliver(released.getStatus());
  }

  private void deliver(Status latest) {
    status.set(latest);
    heardMs = controller.nowMs();
    // Events come first, since the script state may have changed after them.
    for (int i = 0; i < latest.getNoticesCount(); i++) {
      if (latest.getNotices(i).hasEvent() && latest.getNotices(i).getNumber() > noticesSeen) {
        listener.onEvent(latest.getNotices(i).getEvent());
      }
    }
    if (latest.hasScriptState()) {
      state = state.toBuilder().setScriptState(latest.getScriptState()).build();
      listener.onScriptState();
    }
    for (int i = 0; i < latest.getNoticesCount(); i++) {
      Notice notice = latest.getNotices(i);
      if (notice.getNumber() > noticesSeen) {
        noticesSeen = notice.getNumber();
        inputs.noteAnswer(notice);
        listener.onNotice(notice);
      }
    }
    listener.onStatus(latest);
  }

  private void awaitAnswer() {
    // Repeating what a busy world manager has yet to reach would make it busier still.
    long usualMs = controller.answerDelayOf(owner).latestMs(controller.nowMs());
    retryPauseMs = Longs.constrainToRange(2 * usualMs, FIRST_RETRY_MS, LAST_RETRY_MS);
    retryAtMs = controller.nowMs() + retryPauseMs;
    controller.setWaiting(this, true);
  }

  private void sendAdmit() {
    controller.send(owner, request().setDecidedMs(decidedMs).setAdmit(state).build());
  }

  private void sendInputs() {
    while (inputs.window.canSend()) {
      Input input = inputs.window.next();
      controller.send(
          owner, request().setInputNumber(inputs.window.lastSent()).setInput(input).build());
    }
  }

  private void probe() {
    controller.send(owner, request().setOrder(Request.Order.PROBE).build());
  }

  private Request.Builder request() {
    return Request.newBuilder().setOid(oid()).setEpoch(epoch).setNoticesSeen(noticesSeen);
  }
}
