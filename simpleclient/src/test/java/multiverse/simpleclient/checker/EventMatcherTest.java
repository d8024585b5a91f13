package multiverse.simpleclient.checker;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;
import multiverse.protocol.Datum;
import multiverse.wire.Data;
import org.junit.jupiter.api.Test;

/** Events that are much alike, for a bot that passes through a view, with delays on both ways. */
class EventMatcherTest {
  private static final long ENTERED_MS = 20_000;
  private static final long LEFT_MS = 50_000;

  private record Moment(long timeMs, Runnable action) {}

  @Test
  void aFaithfulServerIsNeverBlamed() {
    for (int seed = 0; seed < 2_000; seed++) {
      assertThat(faults(seed, number -> 1)).as("seed " + seed).isEmpty();
    }
  }

  @Test
  void lossesAreFoundAmongEventsThatAreAlike() {
    for (int seed = 0; seed < 200; seed++) {
      assertThat(faults(seed, number -> number % 2)).as("seed " + seed).contains(Fault.EVENT_LOST);
    }
  }

  @Test
  void doublesAreFoundAmongEventsThatAreAlike() {
    for (int seed = 0; seed < 200; seed++) {
      assertThat(faults(seed, number -> 2)).as("seed " + seed).contains(Fault.EVENT_DOUBLED);
    }
  }

  /** The function says how often the onlooker gets each event. */
  private static List<Fault> faults(int seed, IntUnaryOperator copies) {
    SplittableRandom random = new SplittableRandom(seed);
    Track track = new Track(7, 0);
    track.linkedSinceMs = 0;
    List<Fault> faults = new ArrayList<>();
    EventMatcher matcher =
        new EventMatcher(track, ENTERED_MS, ENTERED_MS, (fault, content, ms) -> faults.add(fault));
    List<Moment> moments = new ArrayList<>();
    int kinds = 1 + seed % 3;
    Map<String, Datum> properties = Map.of();
    long ownMs = 0;
    long seenMs = 0;
    int number = 0;
    for (long emitMs = ENTERED_MS - 2_500; emitMs < 60_000; emitMs += random.nextLong(800)) {
      ByteString content = ByteString.copyFromUtf8("" + random.nextInt(kinds));
      if (seed % 2 == 0 && random.nextInt(4) == 0) {
        properties = Map.of("hp", Data.encode(random.nextInt(3)));
      }
      Map<String, Datum> now = properties;
      ownMs = Math.max(ownMs, emitMs + random.nextLong(900));
      seenMs = Math.max(seenMs, emitMs + random.nextLong(900));
      long own = ownMs;
      long seen = seenMs;
      moments.add(new Moment(own, () -> track.add(new Track.Properties(now, own))));
      moments.add(new Moment(own, () -> track.addEvent(content, own)));
      for (int i = copies.applyAsInt(number++); i > 0; i--) {
        if (seen >= ENTERED_MS && seen <= LEFT_MS) {
          moments.add(new Moment(seen, () -> matcher.onHeard(content, now, seen)));
        }
      }
    }
    for (long tickMs = ENTERED_MS; tickMs < 60_000; tickMs += 1_000) {
      long dueMs = tickMs - EventMatcher.WAIT_MS;
      long leftMs = tickMs < LEFT_MS ? Long.MAX_VALUE : LEFT_MS;
      moments.add(new Moment(tickMs, () -> matcher.judge(dueMs, leftMs)));
    }
    moments.sort(Comparator.comparingLong(Moment::timeMs));
    moments.forEach(moment -> moment.action.run());
    return faults;
  }
}
