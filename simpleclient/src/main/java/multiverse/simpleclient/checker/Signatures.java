package multiverse.simpleclient.checker;

import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import multiverse.geometry.Motion;
import org.jspecify.annotations.Nullable;

/**
 * Tells which bot a perception record is about, for an observer that missed the enter which named
 * it. A whole motion is its own signature. A relative step holds too little, so three in a row make
 * one. Thread-safe.
 */
final class Signatures {
  private static final int STEPS = 3;

  /** A signature is known for at least this long, and at most twice that. */
  private static final long KEPT_MS = 3 * BotChecker.WINDOW_MS;

  record Signed(Track track, Step step) {}

  /** The latest relative steps of one entity. */
  static final class Sequence {
    private long first;
    private long second;

    /** Returns the signature of the last three. */
    long add(long elapsedMs, Motion motion) {
      long third = mix(mix(elapsedMs, motion.vxMmPerS()), motion.vzMmPerS());
      long signature = mix(mix(first, second), third);
      first = second;
      second = third;
      return signature;
    }
  }

  /** Signs one character's steps, on its bot's thread. */
  final class Signer {
    private final Track track;
    private final Sequence sequence = new Sequence();
    private int sentInARow;

    /** When the step before the track's latest was sent. */
    private long beforeLastMs;

    private Signer(Track track) {
      this.track = track;
    }

    /** Call it before the step is added to the track. */
    void sign(Step step) {
      Step last = track.latest();
      Motion motion = step.motion;
      if (!step.sent || motion == null || last.motion == null) {
        sentInARow = 0;
        return;
      }
      Signed signed = new Signed(track, step);
      long signature = sequence.add(motion.startMs() - last.motion.startMs(), motion);
      sentInARow = Math.min(STEPS, sentInARow + 1);
      if (sentInARow == STEPS && (motion.isMoving() || last.motion.isMoving())) {
        step.recognizableSinceMs = beforeLastMs;
        put(signature, signed);
      }
      put(of(motion), signed);
      beforeLastMs = last.fromMs;
    }
  }

  private static final Signed AMBIGUOUS = new Signed(new Track(0, 0), Step.absent());

  private Long2ObjectMap<Signed> newer = new Long2ObjectOpenHashMap<>();
  private Long2ObjectMap<Signed> older = new Long2ObjectOpenHashMap<>();
  private long newerSinceMs;

  static long of(Motion motion) {
    return mix(
        mix(mix(motion.xMm(), motion.zMm()), motion.startMs()),
        mix(motion.vxMmPerS(), motion.vzMmPerS()));
  }

  private static long mix(long first, long second) {
    return HashCommon.murmurHash3(HashCommon.murmurHash3(first + 1) + second);
  }

  Signer signer(Track track) {
    return new Signer(track);
  }

  /** Null unless exactly one bot has lately sent that. */
  synchronized @Nullable Signed find(long signature) {
    Signed found = newer.getOrDefault(signature, older.get(signature));
    return found == null || found.track == AMBIGUOUS.track ? null : found;
  }

  private synchronized void put(long signature, Signed signed) {
    if (signed.step.fromMs - newerSinceMs > KEPT_MS) {
      Long2ObjectMap<Signed> emptied = older;
      emptied.clear();
      older = newer;
      newer = emptied;
      newerSinceMs = signed.step.fromMs;
    }
    Signed rival = newer.getOrDefault(signature, older.get(signature));
    if (rival != null) {
      rival.step.recognizableSinceMs = Long.MIN_VALUE;
      signed.step.recognizableSinceMs = Long.MIN_VALUE;
    }
    newer.put(signature, rival == null ? signed : AMBIGUOUS);
  }
}
