package multiverse.roles.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class FlushPaceTest {
  private static final int CLIENTS = 2000;
  private static final int TICKS_PER_S = 100;

  private double lateShardWaitMs;
  private final FlushPace pace = paceOf(CLIENTS, 0);
  private long updateCount;
  private long nearCount;
  private boolean late;

  @Test
  void aFightLengthensTheIntervalForAsLongAsItLasts() {
    run(10, 0, 1);
    assertThat(pace.intervalMs()).isEqualTo(80);
    run(10, 2, 2);
    assertThat(pace.intervalMs()).isEqualTo(175);
    run(15, 0, 1);
    assertThat(pace.intervalMs()).isBetween(80.0, 81.0);
  }

  @Test
  void flushesArePostponedOnlyWhereThatSavesCpu() {
    run(10, 0, 1);
    assertThat(pace.maxPostponementMs()).isEqualTo(65);
    run(15, 1, 1);
    assertThat(pace.intervalMs() + pace.maxPostponementMs()).isEqualTo(175);
    run(15, 0, 10);
    assertThat(pace.maxPostponementMs()).as("in a crowd").isZero();
    assertThat(paceOf(150, 0).maxPostponementMs()).isZero();
    assertThat(paceOf(CLIENTS, 100).maxPostponementMs()).isZero();
  }

  @Test
  void earlyFlushesStopInACrowdAndComeBackWhenItHasDispersed() {
    run(1, 0, 3);
    assertThat(run(1, 0, 3)).isEqualTo(3 * CLIENTS);
    run(2, 0, 10);
    assertThat(run(5, 0, 10)).isZero();
    run(2, 0, 3);
    assertThat(run(1, 0, 3)).isEqualTo(3 * CLIENTS);
  }

  @Test
  void earlyFlushesOutlastAPauseButStopWhileTheShardStaysLate() {
    run(1, 0, 1);
    for (int tick = 0; tick < TICKS_PER_S / 10; tick++) {
      pace.startTick(1.0 / TICKS_PER_S, CLIENTS, true);
    }
    assertThat(run(1, 0, 1)).isEqualTo(CLIENTS);
    late = true;
    run(1, 0, 1);
    assertThat(run(1, 0, 1)).isZero();
    late = false;
    run(2, 0, 1);
    assertThat(run(1, 0, 1)).isEqualTo(CLIENTS);
  }

  @Test
  void theIntervalOfAFullProxyIsALittleLonger() {
    assertThat(paceOf(9000, 0).intervalMs()).isEqualTo(175);
    assertThat(paceOf(20_000, 0).intervalMs()).isEqualTo(190);
  }

  @Test
  void aShardSlowsDownForALateOne() {
    lateShardWaitMs = 200;
    run(1, 0, 1);
    assertThat(pace.intervalMs()).isEqualTo(175);
    assertThat(run(1, 0, 1)).as("early flushes").isZero();

    lateShardWaitMs = 5000;
    assertThat(pace.intervalMs()).isEqualTo(230);
    assertThat(paceOf(CLIENTS, 100).intervalMs()).isEqualTo(100);

    lateShardWaitMs = 0;
    run(2, 0, 1);
    assertThat(pace.intervalMs()).isEqualTo(80);
    assertThat(run(1, 0, 1)).isEqualTo(CLIENTS);
  }

  @Test
  void shardsThatWaitOnlyForEachOtherComeBackToTheirInterval() {
    FlushPace nearlyEmpty = paceOf(100, 0);
    lateShardWaitMs = 500;
    for (int tick = 0; tick < TICKS_PER_S; tick++) {
      double waitMs = nearlyEmpty.intervalMs() + Flusher.TICK_MS;
      lateShardWaitMs = nearlyEmpty.isLate(waitMs) ? waitMs : 0;
    }
    assertThat(nearlyEmpty.intervalMs()).isEqualTo(17);
  }

  @Test
  void aShardThatHasSlowedDownIsNotLateWhenTheOtherCatchesUp() {
    FlushPace full = paceOf(15_000, 0);
    lateShardWaitMs = 225;
    double waitMs = full.intervalMs() + Flusher.TICK_MS;

    lateShardWaitMs = 0;

    assertThat(full.isLate(waitMs)).isFalse();
  }

  @Test
  void aLateShardPostponesFlushesBeyondTheLongestInterval() {
    run(10, 2, 1);
    assertThat(pace.maxPostponementMs()).isZero();

    late = true;
    run(1, 2, 1);
    assertThat(pace.maxPostponementMs()).isEqualTo(65);
  }

  private FlushPace paceOf(int clients, long fixedIntervalMs) {
    return new FlushPace(
        new FlushInterval(() -> clients, fixedIntervalMs), () -> 0, () -> lateShardWaitMs);
  }

  /** The rates are for each client. Returns the number of early flushes. */
  private int run(int seconds, int updatesPerS, int nearChangesPerS) {
    int early = 0;
    for (int tick = 0; tick < seconds * TICKS_PER_S; tick++) {
      updateCount += updatesPerS * CLIENTS / TICKS_PER_S;
      pace.startTick(1.0 / TICKS_PER_S, CLIENTS, late);
      pace.usual.noteUpdates(1.0 / TICKS_PER_S, updateCount);
      for (int i = 0; i < nearChangesPerS * CLIENTS / TICKS_PER_S; i++) {
        boolean sampled = nearCount++ % pace.nearChangesPerSample() == 0;
        if (sampled && pace.wantsNearChanges() && pace.admitNearChange()) {
          early++;
        }
      }
    }
    return early;
  }
}
