package multiverse.simpleclient.checker;

import static org.assertj.core.api.Assertions.assertThat;

import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import org.junit.jupiter.api.Test;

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

  @Test
  void aTeleportGivesNoMoreTimeThanTheWindow() {
    assertThat(seenStandingAfterATeleport(3_500)).isEqualTo(Fault.MISPLACED);
  }
}
