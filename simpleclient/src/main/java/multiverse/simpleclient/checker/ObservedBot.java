package multiverse.simpleclient.checker;

import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import multiverse.geometry.Motion;
import multiverse.protocol.Appearance;
import multiverse.protocol.Datum;
import multiverse.simpleclient.measure.Names;
import multiverse.simpleclient.measure.Sample;
import multiverse.wire.Data;
import multiverse.wire.PerceptionReader.Seen;
import org.jspecify.annotations.Nullable;

/** How far one observer has followed the moves and properties of a bot in its view. */
final class ObservedBot {
  private static final double NEAR_M = 15;

  private record PropertyEvidence(String name, @Nullable Datum seen, @Nullable Datum truth) {
    @Override
    public String toString() {
      return "%s is seen as %s, and is %s".formatted(name, describe(seen), describe(truth));
    }

    private static String describe(@Nullable Datum value) {
      return value == null ? "absent" : String.valueOf(Data.decode(value));
    }
  }

  final Seen seen;
  final Track track;

  /** A copy, since a crowd's tracks do not fit the CPU's cache. */
  final int trackIndex;

  final long enteredMs;
  long leftMs = Long.MAX_VALUE;
  private Step lastStep;
  private boolean showsTrueStep;

  /** The step whose very motion is in the view, if that is known. */
  @Nullable Step shownStep;

  private Appearance appearanceBefore;
  private Set<String> wrongBefore = Set.of();

  // What was compared last, if nothing differed.
  private @Nullable Appearance agreedAppearance;
  private Track.@Nullable Properties agreedProperties;

  ObservedBot(Seen seen, Track track, long enteredMs) {
    this.seen = seen;
    this.track = track;
    trackIndex = track.index;
    this.enteredMs = enteredMs;
    shownStep = find(track.oldest());
    showsTrueStep = shownStep != null;
    // A motion of the server's own, such as the halt of a lost link, says nothing of earlier moves.
    lastStep = Objects.requireNonNullElse(shownStep, track.latest());
    appearanceBefore = seen.appearance();
  }

  /** Times the change that was just decoded, and every change that it replaced. */
  void onChange(Track observer, Sample sample) {
    Step reached = find(lastStep);
    shownStep = reached;
    showsTrueStep = reached != null;
    long nowNanos = System.nanoTime();
    while (reached != null && lastStep != reached) {
      lastStep = Objects.requireNonNull(lastStep.next);
      if (lastStep.sent) {
        sample.time(Names.DELAY, nowNanos - lastStep.nanos);
        if (wasNear(lastStep, observer)) {
          sample.time(Names.NEAR_DELAY, nowNanos - lastStep.nanos);
        }
      }
    }
  }

  /** True if the view has a motion that the bot did have, so that it can be late, but not false. */
  boolean showsTrueStep() {
    // The bot may have learnt of its own teleport later than the observer.
    return showsTrueStep || find(lastStep) != null;
  }

  /** Stops waiting for what was sent before that time, so that a deaf observer holds no history. */
  void giveUp(long beforeMs) {
    lastStep = lastStep.at(beforeMs);
    shownStep = shownStep == lastStep ? shownStep : null;
  }

  /**
   * Call it each second. A fleeting value may reach an onlooker and never its owner, so a property
   * counts only if the view has held the value since the last call, or was wrong then too.
   */
  void checkProperties(Track observer, long nowMs, Consumer<PendingMismatch> onMismatch) {
    Track.Properties truth = track.properties();
    if (areAsAgreed(truth)) {
      return;
    }
    Map<String, Datum> shown = seen.appearance().getPropertiesMap();
    Set<String> differing = differing(shown);
    agreedAppearance = differing.isEmpty() ? seen.appearance() : null;
    agreedProperties = truth;
    Set<String> wrong = Set.of();
    for (String name : differing) {
      PendingMismatch mismatch = mismatch(observer, name, nowMs - BotChecker.WINDOW_MS, nowMs);
      if (mismatch.fault().get() != null) {
        wrong = wrong.isEmpty() ? new HashSet<>() : wrong;
        wrong.add(name);
        if (wrongBefore.contains(name)
            || Objects.equals(shown.get(name), appearanceBefore.getPropertiesMap().get(name))) {
          onMismatch.accept(mismatch);
        }
      }
    }
    wrongBefore = wrong;
    appearanceBefore = seen.appearance();
  }

  /** Passes on all that differs, unless the server is still changing the bot's properties. */
  void checkPropertiesExactly(
      Track observer, long stoppedMs, long nowMs, Consumer<PendingMismatch> onMismatch) {
    if (track.properties().fromMs <= stoppedMs + BotChecker.WINDOW_MS / 2) {
      differing(seen.appearance().getPropertiesMap())
          .forEach(name -> onMismatch.accept(mismatch(observer, name, nowMs, nowMs)));
    }
  }

  @SuppressWarnings("ReferenceEquality") // Both are replaced at each change.
  private boolean areAsAgreed(Track.Properties truth) {
    return seen.appearance() == agreedAppearance && truth == agreedProperties;
  }

  /** By where both really were when the step was sent. */
  private static boolean wasNear(Step step, Track observer) {
    Motion there = step.motion;
    Motion here = observer.at(step.fromMs).motion;
    if (there == null || here == null) {
      return false;
    }
    double dx = there.xAt(step.fromMs) - here.xAt(step.fromMs);
    double dz = there.zAt(step.fromMs) - here.zAt(step.fromMs);
    return dx * dx + dz * dz <= NEAR_M * NEAR_M;
  }

  private Set<String> differing(Map<String, Datum> shown) {
    Map<String, Datum> truth = track.properties().values;
    if (truth == null || (truth.isEmpty() && shown.isEmpty())) {
      return Set.of();
    }
    Set<String> names = new HashSet<>(truth.keySet());
    names.addAll(shown.keySet());
    names.removeIf(name -> Objects.equals(shown.get(name), truth.get(name)));
    return names;
  }

  private PendingMismatch mismatch(Track observer, String name, long fromMs, long nowMs) {
    Datum shown = seen.appearance().getPropertiesMap().get(name);
    Map<String, Datum> truth = Objects.requireNonNullElse(track.properties().values, Map.of());
    Track.Properties first = track.propertiesAt(fromMs);
    boolean wasTrue =
        shown == null || held(track.propertiesAt(Long.MIN_VALUE), name, shown, fromMs, false);
    Fault fault = wasTrue ? Fault.PROPERTY_LOST : Fault.PROPERTY_WRONG;
    return new PendingMismatch(
        track.oid,
        track,
        observer,
        fromMs,
        nowMs,
        () -> held(first, name, shown, nowMs + BotChecker.WINDOW_MS, true) ? null : fault,
        new PropertyEvidence(name, shown, truth.get(name)));
  }

  /** Whether the property had that value at any time from that record until then. */
  private static boolean held(
      Track.Properties first, String name, @Nullable Datum value, long untilMs, boolean ifUnknown) {
    for (Track.Properties then = first; then != null && then.fromMs <= untilMs; then = then.next) {
      Map<String, Datum> values = then.values;
      if (values == null ? ifUnknown : Objects.equals(values.get(name), value)) {
        return true;
      }
    }
    return false;
  }

  private @Nullable Step find(Step from) {
    Step step = from;
    while (step != null && !seen.isOn(step.motion)) {
      step = step.next;
    }
    return step;
  }
}
