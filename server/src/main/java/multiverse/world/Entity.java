package multiverse.world;

import multiverse.geometry.Motion;
import multiverse.geometry.Trajectory;
import multiverse.messages.BlockKey;
import multiverse.messages.Dossier;
import multiverse.messages.Dossiers;
import multiverse.messages.EntityState;
import multiverse.messages.EntityUpdate;
import multiverse.messages.Epoch;
import multiverse.messages.Epochs;
import multiverse.messages.Placement;
import multiverse.messages.Placements;
import multiverse.messages.Requests;
import multiverse.messages.Status;
import multiverse.protocol.Appearance;
import multiverse.protocol.EntityKind;
import multiverse.terrain.Footprints;
import org.jspecify.annotations.Nullable;

/** A player or mob at the world manager that owns it, or last did. */
final class Entity {
  final Appearance appearance;
  final Epoch epoch;
  final boolean trusted;
  final Allowance allowance;
  final Notices notices = new Notices();
  final Confirmations confirmations;

  /** Where reports go, and the member that must stay alive. A claim changes both. */
  String controller;

  String member;
  Placement placement;
  Trajectory trajectory;
  BlockKey block;

  /** It cannot have left its block before this. */
  long refileDueMs;

  long version;
  long savedVersion = -1;
  long applied;
  long correction;
  long lastNotice;

  /** Released: it takes no input and is never thawed, but stays in view until it is elsewhere. */
  boolean frozen;

  boolean statusDue;

  /** What the script keeps on it, and its appearance with the public part of that. */
  Dossier dossier;

  Appearance shown;

  /** The number of the notice that stands for the dossier's latest change. */
  long dossierNotice;

  /** No dossier before the one of this number may be stored any more. */
  long storedNotice;

  boolean propertiesUnsaved;

  /** False while its stored properties are being read, and no hook should run. */
  boolean ready;

  OpenRuns runs = new OpenRuns();

  /** It takes no more input, and goes once its hooks have finished. */
  boolean leaving;

  /**
   * It is leaving without waiting for its controller, which may hold an older dossier. Its saves
   * therefore shut every later owner of its session out of the store.
   */
  boolean sealed;

  /** Those that a player's present motion was checked against. Mobs find their own way round. */
  Footprints footprints = Footprints.NONE;

  /** Null unless regions have hooks for it. */
  @Nullable Trail trail;

  /** Set once it has headed for a footprint. */
  Barriers.@Nullable Approach approach;

  /** When its controller was found to be gone, or null. */
  @Nullable Long orphanedMs;

  Entity(EntityState state, Placement placement, Requests from) {
    appearance = state.getAppearance();
    dossier = state.getDossier();
    confirmations = new Confirmations(dossier);
    shown = withPublicProperties();
    epoch = state.getEpoch();
    trusted = state.getTrusted();
    allowance = new Allowance(state);
    controller = from.getController();
    member = from.getMember();
    this.placement = placement;
    trajectory = Placements.trajectory(placement);
    block = BlockKey.fromWire(state.getBlock());
    applied = state.getStatus().getApplied();
    correction = state.getStatus().getCorrection();
    lastNotice = state.getStatus().getLastNotice();
  }

  long oid() {
    return appearance.getOid();
  }

  boolean isPlayer() {
    return appearance.getKind() == EntityKind.PLAYER;
  }

  /** Empty for a player. */
  String template() {
    return isPlayer() ? "" : appearance.getTemplate();
  }

  Appearance withPublicProperties() {
    Dossier confirmed = confirmations.dossier();
    return confirmed.getPropertiesCount() == 0
        ? appearance
        : appearance.toBuilder().putAllProperties(Dossiers.publicValues(confirmed)).build();
  }

  /** True while a hook is unfinished, or the ledger has yet to answer one. */
  boolean isBusy() {
    return !runs.all.isEmpty() || dossier.getLedgerChangesCount() > 0;
  }

  /** A sealed save outranks all hops of its session, and the sealed saves of later hops too. */
  Epoch saveEpoch() {
    return sealed ? Epochs.of(epoch.getSession(), Long.MAX_VALUE - epoch.getHop()) : epoch;
  }

  Motion stoppedAt(long nowMs) {
    return footprints.stop(trajectory.legAt(nowMs), nowMs);
  }

  /** True while regions have yet to see a part of its path that a new owner would not know. */
  boolean hasUnfollowedTurn() {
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
    Barriers.addClaim(this, status);
    if (notices.isEmpty()) {
      return status.build();
    }
    if (dossierNotice >= notices.firstNumber()) {
      status.setDossier(dossier);
    }
    return status.addAllNotices(notices.all()).build();
  }

  EntityState state() {
    return EntityState.newBuilder()
        .setAppearance(appearance)
        .setEpoch(epoch)
        .setTrusted(trusted)
        .setStatus(status())
        .setBlock(block.toWire())
        .setAllowance(allowance.toWire())
        .setDossier(dossier)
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
}
