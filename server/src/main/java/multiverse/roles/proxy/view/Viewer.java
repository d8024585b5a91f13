package multiverse.roles.proxy.view;

import java.util.BitSet;
import multiverse.cluster.messages.Placement;
import multiverse.cluster.messages.Placements;
import multiverse.geometry.Trajectory;
import multiverse.time.TokenBucket;

/** Where one client looks from, and what it has been told. */
public final class Viewer {
  /** The handles in the client's view. */
  final BitSet inView = new BitSet(0);

  /** Those of them with a change that the byte budget has held back. */
  final BitSet stale = new BitSet(0);

  final TokenBucket budgetBytes;
  final long joinedMs;

  long instance;
  Trajectory trajectory;

  /** The last rounds in which it got perception, and chat. */
  long servedRound;

  long heardRound;

  /** Whether it then got everything in range, from where, and the scene's drift at that time. */
  boolean servedFully;

  double servedX;
  double servedZ;
  double servedDriftM;
  boolean settled;

  /** The blocks around a place that it was recently near. */
  WatchedBlock[] blocks = new WatchedBlock[0];

  double anchorX = Double.POSITIVE_INFINITY;
  double anchorZ;

  public Viewer(Scene scene, Placement placement, int bytesPerS, long nowMs) {
    budgetBytes = new TokenBucket(bytesPerS, bytesPerS, nowMs);
    joinedMs = nowMs;
    instance = placement.getInstance();
    trajectory = Placements.trajectory(placement);
    servedRound = scene.layout.round;
    heardRound = servedRound;
  }

  public void place(Placement placement) {
    trajectory = Placements.trajectory(placement);
    if (placement.getInstance() != instance) {
      instance = placement.getInstance();
      anchorX = Double.POSITIVE_INFINITY;
      servedFully = false;
    }
  }

  /** Asks for another settled record, after a teleport. */
  public void unsettle() {
    settled = false;
  }

  public void close() {
    WatchedBlocks.release(blocks);
    blocks = new WatchedBlock[0];
  }
}
