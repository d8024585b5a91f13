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
import multiverse.geometry.Trajectory;
import multiverse.protocol.Appearance;
import multiverse.protocol.EntityKind;
import multiverse.terrain.Footprints;
import org.jspecify.annotations.Nullable;

/** A player or mob at the world manager that owns it, or last did. */
public final class Entity {
  public final Appearance appearance;
  public final Epoch epoch;
  public final boolean trusted;
  public final MoveAllowance allowance;
  public final Notices notices = new Notices();
  public final Confirmations confirmations;

  /** Where reports go, and the member that must stay alive. A claim changes both. */
  public String controller;

  public String member;
  public Placement placement;
  public Trajectory trajectory;
  public BlockKey block;

  /** It cannot have left its block before this. */
  public long refileDueMs;

  public long version;
  public long savedVersion = -1;
  public long applied;
  public long correction;
  public long lastNotice;

  /** Released: it takes no input and is never thawed, but stays in view until it is elsewhere. */
  public boolean frozen;

  boolean statusDue;

  /** What the script keeps on it, and its appearance with the public part of that. */
  public ScriptState scriptState;

  Appearance shown;

  /** The number of the notice that stands for the script state's latest change. */
  public long scriptStateNotice;

  /** No script state before the one of this number may be stored any more. */
  public long storedNotice;

  public boolean propertiesUnsaved;

  /** False while its stored properties are being read, and no hook should run. */
  public boolean ready;

  public OpenRuns runs = new OpenRuns();

  /** It takes no more input, and goes once its hooks have finished. */
  public boolean leaving;

  /**
   * It is leaving without waiting for its controller, which may hold an older script state. Its
   * saves therefore shut every later owner of its session out of the store.
   */
  public boolean sealed;

  /** Those that a player's present motion was checked against. Mobs find their own way round. */
  public Footprints footprints = Footprints.NONE;

  /** Null unless regions have hooks for it. */
  public @Nullable Trail trail;

  /** Set once it has headed for a footprint. */
  public @Nullable WallApproach approach;

  /** When its controller was found to be gone, or null. */
  public @Nullable Long orphanedMs;

  public Entity(EntityState state, Placement placement, Requests from) {
    appearance = state.getAppearance();
    scriptState = state.getScriptState();
    confirmations = new Confirmations(scriptState);
    shown = withPublicProperties();
    epoch = state.getEpoch();
    trusted = state.getTrusted();
    allowance = new MoveAllowance(state);
    controller = from.getController();
    member = from.getMember();
    this.placement = placement;
    trajectory = Placements.trajectory(placement);
    block = BlockKey.fromWire(state.getBlock());
    applied = state.getStatus().getApplied();
    correction = state.getStatus().getCorrection();
    lastNotice = state.getStatus().getLastNotice();
  }

  public long oid() {
    return appearance.getOid();
  }

  public boolean isPlayer() {
    return appearance.getKind() == EntityKind.PLAYER;
  }

  /** Empty for a player. */
  public String template() {
    return isPlayer() ? "" : appearance.getTemplate();
  }

  Appearance withPublicProperties() {
    ScriptState confirmed = confirmations.scriptState();
    return confirmed.getPropertiesCount() == 0
        ? appearance
        : appearance.toBuilder().putAllProperties(ScriptStates.publicValues(confirmed)).build();
  }

  /** True while a hook is unfinished, or the ledger has yet to answer one. */
  public boolean isBusy() {
    return !runs.all.isEmpty() || scriptState.getLedgerChangesCount() > 0;
  }

  /** A sealed save outranks all hops of its session, and the sealed saves of later hops too. */
  public Epoch saveEpoch() {
    return sealed ? Epochs.of(epoch.getSession(), Long.MAX_VALUE - epoch.getHop()) : epoch;
  }

  public Motion stoppedAt(long nowMs) {
    return footprints.stop(trajectory.legAt(nowMs), nowMs);
  }

  /** True while regions have yet to see a part of its path that a new owner would not know. */
  public boolean hasUnfollowedTurn() {
    return trail != null && trail.next() != null;
  }

  /** The block that it belongs in now: the one it is filed in, until it is well outside. */
  BlockKey blockAt(long nowMs) {
    Motion leg = trajectory.legAt(nowMs);
    double x = leg.xAt(nowMs);
    double z = leg.zAt(nowMs);
    return block.holds(placement.getInstance(), x, z)
        ? block
        : BlockKey.at(placement.getInstance(), x, z);
  }

  Status status() {
    Status.Builder status =
        Status.newBuilder()
            .setPlacement(placement)
            .setApplied(applied)
            .setCorrection(correction)
            .setLastNotice(lastNotice);
    addClaim(status);
    if (notices.isEmpty()) {
      return status.build();
    }
    if (scriptStateNotice >= notices.firstNumber()) {
      status.setScriptState(scriptState);
    }
    return status.addAllNotices(notices.all()).build();
  }

  public EntityState state() {
    return EntityState.newBuilder()
        .setAppearance(appearance)
        .setEpoch(epoch)
        .setTrusted(trusted)
        .setStatus(status())
        .setBlock(block.toWire())
        .setAllowance(allowance.toWire())
        .setScriptState(scriptState)
        .build();
  }

  EntityUpdate update(boolean withAppearance) {
    EntityUpdate.Builder update =
        EntityUpdate.newBuilder()
            .setOid(oid())
            .setEpoch(epoch)
            .setVersion(version)
            .setPlacement(placement);
    return (withAppearance ? update.setAppearance(shown) : update).build();
  }

  public @Nullable WallApproach currentApproach() {
    return approach != null
            && trajectory.equals(approach.held == null ? approach.motion : approach.held)
        ? approach
        : null;
  }

  /** Tells the next owner of a player who is held what its client believes. */
  private void addClaim(Status.Builder status) {
    WallApproach approach = currentApproach();
    if (approach != null && approach.held != null) {
      status.setClaimedMotion(approach.motion.toWire());
    }
  }
}
