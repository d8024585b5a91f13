package multiverse.simpleclient.checker;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.EnumMap;
import java.util.Map;
import java.util.Random;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PositionCheckTest {
  private static final Motion STANDING = Motion.standing(new Point(10, 0, 0), 0, 0);

  /** The observer is teleported in at 4.9 s, and at 5 s sees a bot stand that has begun to run. */
  private static Fault seenStandingAfterATeleport(long runsFromMs) {
    Step observer = Step.sent(Motion.standing(new Point(900, 0, 0), 0, 0), 0, 0);
    observer.next = Step.placed(Motion.standing(Point.ORIGIN, 0, 4_900), 0, 4_900, 4_950);
    Step subject = Step.sent(STANDING, 0, 0);
    subject.next = Step.sent(STANDING.headed(new Point(7, 0, 0), runsFromMs), 0, runsFromMs);
    return PositionCheck.ofBot(4_000, 5_000, observer, subject, STANDING, 100);
  }

  @Test
  void aNewPlaceMayBeSeenAsItWasJustBeforeTheTeleport() {
    assertThat(seenStandingAfterATeleport(4_500)).isNull();
  }

  @Test
  void aTeleportMayBeSeenBeforeItsDateByTheBotsClock() {
    Step observer = Step.sent(Motion.standing(Point.ORIGIN, 0, 0), 7, 0);
    Step subject = Step.sent(STANDING, 0, 0);
    Motion arrived = Motion.standing(new Point(-30, 0, 0), 0, 5_006);
    subject.next = Step.placed(arrived, 7, 5_006, 5_200);

    assertThat(PositionCheck.ofBot(4_000, 5_000, observer, subject, arrived, 100)).isNull();
    assertThat(PositionCheck.ofBot(3_000, 4_000, observer, subject, arrived, 100))
        .isEqualTo(Fault.OTHER_INSTANCE);
  }

  @ParameterizedTest
  @CsvSource({"4700,", "3900, LEFT_OVER"})
  void aBotThatTurnsJustOutOfRangeHasTheWholeWindowToLeave(long outOfRangeMs, Fault fault) {
    Step observer = Step.sent(Motion.standing(Point.ORIGIN, 0, 0), 0, 0);
    Motion away =
        Motion.standing(new Point(105, 0, 0), 0, outOfRangeMs)
            .headed(new Point(7, 0, 0), outOfRangeMs);
    Motion turned = away.headed(new Point(0, 0, 7), 4_980);
    Step subject = Step.sent(away, 0, 0);
    subject.next = Step.sent(turned, 0, 4_980);
    assertThat(PositionCheck.ofBot(4_000, 5_000, observer, subject, turned, 100)).isEqualTo(fault);
  }

  @ParameterizedTest
  @CsvSource({"4850,", "3850, MISPLACED"})
  void aBotThatTurnsBackFromJustOutOfRangeHasTheWholeWindowToBeSeen(long turnMs, Fault fault) {
    Step observer = Step.sent(Motion.standing(Point.ORIGIN, 0, 0), 0, 0);
    Motion stopped = Motion.standing(new Point(105.7, 0, 0), 0, turnMs - 50);
    Step subject = Step.sent(stopped.headed(new Point(7, 0, 0), turnMs - 50), 0, 0);
    subject.next = Step.sent(stopped, 0, turnMs - 50);
    subject.next.next = Step.sent(stopped.headed(new Point(-7, 0, 0), turnMs), 0, turnMs);
    assertThat(PositionCheck.ofBot(4_000, 5_000, observer, subject, stopped, 100)).isEqualTo(fault);
  }

  @Test
  void theShortCutPassesOnlyWhatTheFullCheckPasses() {
    Random random = new Random(1);
    int passed = 0;
    for (int i = 0; i < 5_000; i++) {
      Track observer = walk(random);
      Step oldest = walk(random).oldest();
      Step seen = oldest.at(3_000 + random.nextInt(2_000));
      if (PositionCheck.isPlainlyRight(4_000, 5_000, observer, seen, 100)) {
        passed++;
        assertThat(
                PositionCheck.ofBot(
                    4_000, 5_000, observer.at(4_000), oldest.at(4_000), seen.motion, 100))
            .isNull();
      }
    }
    assertThat(passed).isBetween(500, 4_500);
  }

  @Test
  void theBoundsFailOnlyWhatIsWrongAtEveryMomentAndForTheSameCause() {
    Random random = new Random(1);
    Map<Fault, Integer> ruledOut = new EnumMap<>(Fault.class);
    for (int i = 0; i < 20_000; i++) {
      Step observer = withAPush(walk(random), random).at(4_000);
      Track walked = withAPush(walk(random), random);
      Step subject = walked.at(4_000);
      Motion seen = i % 3 == 0 ? null : walked.oldest().at(2_500 + random.nextInt(3_000)).motion;
      if (PositionBounds.isPlainlyWrong(4_000, 5_000, observer, subject, seen, 100)) {
        Fault fault = PositionCheck.ofSteps(4_000, 5_000, observer, subject, seen, 100);
        assertThat(fault)
            .isNotNull()
            .isEqualTo(PositionCheck.ofSteps(5_000, 5_000, observer, subject, seen, 100));
        ruledOut.merge(fault, 1, Integer::sum);
      }
    }
    assertThat(ruledOut.get(Fault.MISSING)).isGreaterThan(500);
    assertThat(ruledOut.get(Fault.MISPLACED)).isGreaterThan(500);
  }

  /** Now and then, puts a step that is dated ahead among the others. */
  private static Track withAPush(Track track, Random random) {
    if (random.nextInt(4) == 0) {
      Step before = track.at(3_000 + random.nextInt(2_000));
      long endMs = before.fromMs + random.nextInt(1_500);
      Step end = Step.placed(before.motion.stoppedAt(endMs), before.instance, endMs, endMs);
      end.next = before.next;
      before.next = end;
    }
    return track;
  }

  /** It turns on the moments that the full check tries, and now and then is in another instance. */
  private static Track walk(Random random) {
    Track track = new Track(1, 0);
    Motion motion = Motion.standing(new Point(random.nextInt(200), 0, 0), 0, 0);
    for (long timeMs = 2_500; timeMs < 5_200; timeMs += 10 + 10 * random.nextInt(100)) {
      motion = motion.headed(new Point(random.nextInt(15) - 7, 0, random.nextInt(15) - 7), timeMs);
      track.add(Step.sent(motion, random.nextInt(10) / 9, timeMs));
    }
    return track;
  }

  @Test
  void aTeleportGivesNoMoreTimeThanTheWindow() {
    assertThat(seenStandingAfterATeleport(3_500)).isEqualTo(Fault.MISPLACED);
  }
}
