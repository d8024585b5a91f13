package multiverse.edge.classic;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.SplittableRandom;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.protocol.Move;
import multiverse.protocol.Ping;
import org.junit.jupiter.api.Test;

class MoveTranslatorTest {
  private static final long WORLD_MS = 1_800_000_000_000L;
  private static final Motion START = Motion.standing(new Point(10, 0, 20), 0, WORLD_MS);

  private final MoveTranslator moves = new MoveTranslator();

  MoveTranslatorTest() {
    moves.adopt(START.toWire(), 7);
  }

  @Test
  void turnsThatAreReportedATickLateJoinUp() {
    SplittableRandom random = new SplittableRandom(1);
    Motion walked = START.withStart(0);
    Motion accepted = START;
    long reportMs = 1000;
    for (int turn = 0; turn < 1000; turn++) {
      Point velocity =
          turn % 2 == 1
              ? Point.ORIGIN
              : new Point(random.nextDouble(-5, 5), 0, random.nextDouble(-5, 5));
      walked = walked.headed(velocity, reportMs + random.nextLong(1, 2000));
      reportMs = walked.startMs() + random.nextLong(100);
      long transitMs = turn == 0 ? 0 : random.nextLong(200);

      Move move =
          (Move) moves.translate(walked.restartedAt(reportMs), WORLD_MS + reportMs + transitMs);

      Motion next = Motion.fromWire(move.getMotion());
      assertThat(accepted.positionAt(next.startMs()).distanceTo(next.position())).isLessThan(0.02);
      assertThat(move.getCorrection()).isEqualTo(7);
      accepted = next;
    }
  }

  @Test
  void aRepeatedReportIsOnlyAPing() {
    Motion running = START.withStart(0).headed(new Point(7, 0, 0), 1000);

    assertThat(moves.translate(running, WORLD_MS + 1000)).isInstanceOf(Move.class);
    assertThat(moves.translate(running.restartedAt(6000), WORLD_MS + 6030))
        .isInstanceOf(Ping.class);
  }

  @Test
  void aClockThatJumpsIsFollowed() {
    Motion running = START.withStart(0).headed(new Point(7, 0, 0), 1000);
    moves.translate(running, WORLD_MS + 1000);

    Move stop =
        (Move) moves.translate(running.stoppedAt(2000).withStart(-3_600_000), WORLD_MS + 2000);

    assertThat(stop.getMotion().getStartMs()).isEqualTo(WORLD_MS + 2000);
  }
}
