package multiverse.time;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SyncedClockTest {
  private static final long MS = 1_000_000;
  private long nanos = -5000 * MS;
  private final SyncedClock clock = new SyncedClock(() -> nanos, 1_000_000);

  private void roundTrip(long outMs, long backMs, long remoteAheadMs) {
    long sent = nanos;
    long remoteMs = nanos / MS + outMs + remoteAheadMs;
    nanos += (outMs + backMs) * MS;
    clock.observe(sent, remoteMs, nanos);
  }

  @Test
  void runsFromItsStartUntilItHearsAnother() {
    nanos += 20 * MS;
    assertThat(clock.nowMs()).isEqualTo(1_000_020);
    roundTrip(2, 2, 70_000);
    assertThat(clock.nowMs()).isEqualTo(nanos / MS + 70_000);
  }

  @Test
  void trustsTheShortestTrip() {
    roundTrip(1, 1, 70_000);
    roundTrip(400, 2, 70_000);
    assertThat(clock.nowMs()).isEqualTo(nanos / MS + 70_000);
  }

  @Test
  void waitsOutASmallBackwardAdjustment() {
    roundTrip(100, 0, 70_000);
    long before = clock.nowMs();
    roundTrip(1, 1, 70_000);
    assertThat(clock.nowMs()).isGreaterThanOrEqualTo(before);
    nanos += 60 * MS;
    assertThat(clock.nowMs()).isEqualTo(nanos / MS + 70_000);
  }

  @Test
  void followsAClockThatWasReplaced() {
    roundTrip(1, 1, 370_000);
    roundTrip(5, 5, 70_000);
    assertThat(clock.nowMs()).isEqualTo(nanos / MS + 70_000);
  }
}
