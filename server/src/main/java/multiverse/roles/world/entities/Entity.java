package multiverse.roles.world.entities;

import multiverse.cluster.messages.BlockKey;
import multiverse.cluster.messages.EntityState;
import multiverse.cluster.messages.EntityUpdate;
import multiverse.cluster.messages.Epoch;
import multiverse.cluster.messages.Epochs;
import multiverse.cluster.messages.Placement;
import multiverse.cluster.messages.Placements;
import multiverse.cluster.messages.Requests;
import multiverse.cluster.messages.ScriptState;
import multiverse.cluster.messages.ScriptStates;
import multiverse.cluster.messages.Status;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.geometry.Route;
import multiverse.geometry.Trajectory;
import multiverse.geometry.TrajectoryHolder;
import multiverse.platform.role.DeadlineQueue;
import multiverse.protocol.Appearance;
import multiverse.protocol.Audience;
import multiverse.protocol.EntityKind;
import multiverse.terrain.Ground;
import multiverse.wire.Audiences;
import org.jspecify.annotations.Nullable;

/**
 * A player or mob at the world manager that owns it, or last did. Any class may read its parts, but
 * each part has one writer, which ArchitectureTest holds it to.
 */
public final class Entity {
  /** Who controls it. Written by Ownership. */
  public static final class Control {
    /** Where reports go, and the member that must stay alive. A claim changes both. */
    public String controller;

    public String member;

    /** The number of the last input that it has applied. */
    public long applied;

    /**
     * It has been given up. It never takes input again, but stays in view until it is elsewhere.
     */
    public boolean frozen;

    /** When its controller was found to be gone, or null. */
    public @Nullable Long orphanedMs;

    private Control(Requests from, Status status) {
      controller = from.getController();
      member = from.getMember();
      applied = status.getApplied();
    }
  }

  /** Where it is and how it looks to others. Written by EntityRegistry. */
  public static final class Body extends TrajectoryHolder {
    long instance;

    /** Set for a path, which is costly to encode, and once the entity has been let go. */
    @Nullable Placement encoded;

    public BlockKey block;

    /** It cannot have left its block before this. */
    long refileDueMs = DeadlineQueue.NEVER;

    public long version;
    public long correction;

    /** Set while its trajectory is a push: it stands like this from the end of that. */
    public @Nullable Motion pushEnd;

    /** Its appearance with its public properties. */
    Appearance shown;

    /** The script state that those come from. */
    ScriptState shownState;

    private Body(EntityState state, Placement placement, Appearance shown) {
      instance = placement.getInstance();
      this.shown = shown;
      shownState = state.getScriptState();
      setTrajectory(Placements.trajectory(placement));
      block = BlockKey.fromWire(state.getBlock());
      correction = state.getStatus().getCorrection();
      pushEnd =
          state.getStatus().hasPushEnd() ? Motion.fromWire(state.getStatus().getPushEnd()) : null;
    }

    public Placement placement() {
      return encoded != null ? encoded : Placements.of(instance, trajectory());
    }

    void setTrajectory(Trajectory next) {
      follow(next);
      // Only a plain write of null leaves the next collection nothing to scan.
      if (next instanceof Route) {
        encoded = Placements.of(instance, next);
      } else {
        encoded = null;
      }
    }
  }

  /** What stands in a player's way. Mobs find their own way round. Written by WallCollisions. */
  public static final class Walls {
    /** What its present motion was checked against. */
    public Ground ground = Ground.NONE;

    /** Set once it has headed for a footprint. */
    public @Nullable WallApproach approach;
  }

  /** How far the store is behind it. Written by EntitySaver. */
  public static final class Saves {
    public long savedVersion = -1;

    /** No script state before the one of this number may be stored any more. */
    public long storedNotice;

    public boolean propertiesUnsaved;

    /** A later session stores its state, and this copy is written no more. */
    public boolean leftToNextSession;

    public void notePropertyChange(boolean persistent) {
      propertiesUnsaved |= persistent;
    }
  }

  /** Its way out of the world. Written by Departures. */
  public static final class Departure {
    /** It takes no more input, and goes once its hooks have finished. */
    public boolean leaving;

    /**
     * It is leaving without waiting for its controller, which may hold an older script state. Its
     * saves therefore shut every later owner of its session out of the store.
     */
    public boolean sealed;

    public boolean endsSession;
    public long deadlineMs;
    public boolean lastHooksStarted;
    public boolean saveAsked;
  }

  public final Appearance appearance;
  public final Epoch epoch;
  public final boolean trusted;
  public final Control control;
  public final Body body;
  public final MoveAllowance allowance;
  public final Walls walls = new Walls();
  public final Notices notices = new Notices();
  public final ScriptVersions script;
  public final Concealment concealment;
  public final OpenRuns runs;
  public final Saves saves = new Saves();
  public final Departure departure = new Departure();

  /** False while its stored properties are being read. Written by HookDispatcher. */
  public boolean ready;

  /** A player's account is muted before this time. Written by InputRules. */
  public long mutedUntilMs;

  /** Null unless regions have hooks for it. Written by RegionTriggers. */
  public @Nullable Trail trail;

  final PendingEvents events = new PendingEvents();
  int indexInBlock = -1;
  long lastNotice;
  boolean statusDue;

  /** The hooks that were waiting on an earlier copy go on with this one. */
  public Entity(EntityState state, Placement placement, Requests from, @Nullable Entity earlier) {
    appearance = state.getAppearance();
    epoch = state.getEpoch();
    trusted = state.getTrusted();
    mutedUntilMs = state.getMutedUntilMs();
    control = new Control(from, state.getStatus());
    script = new ScriptVersions(state.getScriptState());
    concealment = new Concealment(state.getScriptState());
    body = new Body(state, placement, withPublicProperties(script.confirmed()));
    allowance = new MoveAllowance(state);
    runs = earlier == null ? new OpenRuns() : earlier.runs;
    lastNotice = state.getStatus().getLastNotice();
  }

  public long oid() {
    return appearance.getOid();
  }

  public long instance() {
    return body.instance;
  }

  public Point positionAt(long timeMs) {
    return body.trajectory().positionAt(timeMs);
  }

  /** On the ground. */
  public double distanceSquared(Point from, long timeMs) {
    Motion leg = body.trajectory().legAt(timeMs);
    double dx = leg.xAt(timeMs) - from.x();
    double dz = leg.zAt(timeMs) - from.z();
    return dx * dx + dz * dz;
  }

  public boolean isPlayer() {
    return appearance.getKind() == EntityKind.PLAYER;
  }

  /** Empty for a player. */
  public String template() {
    return isPlayer() ? "" : appearance.getTemplate();
  }

  /** Those who may see it now, and to whom it has been shown. */
  public Audience audience() {
    return Audiences.intersection(concealment.published(), script.state().getAudience());
  }

  public boolean isVisibleTo(long viewerOid) {
    return Audiences.admits(audience(), oid(), viewerOid);
  }

  Appearance withPublicProperties(ScriptState scriptState) {
    return scriptState.getPropertiesCount() == 0
        ? appearance
        : appearance.toBuilder().putAllProperties(ScriptStates.publicValues(scriptState)).build();
  }

  /** True while a hook is unfinished, the ledger has yet to answer one, or an event waits. */
  public boolean isBusy() {
    return hasWaitingHooksOrEvents() || script.state().getLedgerChangesCount() > 0;
  }

  /** Neither travels with the entity, so its next session must start at this world manager. */
  public boolean hasWaitingHooksOrEvents() {
    return !runs.all.isEmpty() || !events.isEmpty();
  }

  /** A sealed entity saves with an epoch that no later owner in its session can beat. */
  public Epoch saveEpoch() {
    return departure.sealed
        ? Epochs.of(epoch.getSession(), Long.MAX_VALUE - epoch.getHop())
        : epoch;
  }

  public Motion stoppedAt(long nowMs) {
    return body.pushEnd != null && nowMs >= body.pushEnd.startMs()
        ? body.pushEnd
        : walls.ground.stop(body.trajectory().legAt(nowMs), nowMs);
  }

  /** True while regions have yet to see a part of its path that a new owner would not know. */
  public boolean hasUnfollowedTurn() {
    return trail != null && trail.next() != null;
  }

  /** The block that it belongs in now: the one it is filed in, until it is well outside. */
  BlockKey blockAt(long nowMs) {
    Motion leg = body.trajectory().legAt(nowMs);
    double x = leg.xAt(nowMs);
    double z = leg.zAt(nowMs);
    return body.block.holds(instance(), x, z) ? body.block : BlockKey.at(instance(), x, z);
  }

  Status status() {
    Status.Builder status =
        Status.newBuilder()
            .setPlacement(body.placement())
            .setApplied(control.applied)
            .setCorrection(body.correction)
            .setLastNotice(lastNotice);
    addClaim(status);
    if (body.pushEnd != null) {
      status.setPushEnd(body.pushEnd.toWire());
    }
    if (notices.isEmpty()) {
      return status.build();
    }
    if (script.number() >= notices.firstNumber()) {
      status.setScriptState(script.state());
    }
    return status.addAllNotices(notices.all()).build();
  }

  public EntityState state() {
    return EntityState.newBuilder()
        .setAppearance(appearance)
        .setEpoch(epoch)
        .setTrusted(trusted)
        .setStatus(status())
        .setBlock(body.block.toWire())
        .setAllowance(allowance.toWire())
        .setScriptState(script.state())
        .build();
  }

  EntityUpdate update(boolean withAppearance) {
    EntityUpdate.Builder update =
        EntityUpdate.newBuilder()
            .setOid(oid())
            .setEpoch(epoch)
            .setVersion(body.version)
            .setPlacement(concealment.shownPlacement(this));
    if (concealment.published().getRestricted()) {
      update.setAudience(concealment.published());
    }
    return (withAppearance ? update.setAppearance(body.shown) : update).build();
  }

  public @Nullable WallApproach currentApproach() {
    WallApproach approach = walls.approach;
    return approach != null
            && body.trajectory().equals(approach.held == null ? approach.motion : approach.held)
        ? approach
        : null;
  }

  /**
   * If a player is held at a wall, its next owner must know which motion its client believes in.
   */
  private void addClaim(Status.Builder status) {
    WallApproach approach = currentApproach();
    if (approach != null && approach.held != null) {
      status.setClaimedMotion(approach.motion.toWire());
    }
  }
}
