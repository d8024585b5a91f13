package multiverse.simulation.storm;

import static net.bytebuddy.matcher.ElementMatchers.named;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import multiverse.tests.harness.Needs;
import net.bytebuddy.implementation.FixedValue;
import net.bytebuddy.implementation.Implementation;
import net.bytebuddy.implementation.MethodCall;
import net.bytebuddy.implementation.StubMethod;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class StormTest {
  private static final long FIRST_SEED = Long.getLong("firstSeed", 1);
  private static final long SEEDS = Long.getLong("seeds", Needs.size(20, 2000));

  /** Tried first, to save a long search. A change to the roles can make any of them miss. */
  private static final Map<String, Long> LIKELY_SEEDS =
      Map.of(
          "a second owner",
          1L,
          "after it was given up",
          12L,
          "each wage to be paid once",
          1L,
          "ran hooks without its lease",
          1L,
          "above the speed limit",
          2L);

  @Test
  void everySeedKeepsOneOwnerLosesNothingAndConverges() throws Exception {
    Multiset<String> deeds = HashMultiset.create();
    List<String> failures = new ArrayList<>();
    for (long seed = FIRST_SEED; seed < FIRST_SEED + SEEDS && failures.size() < 20; seed++) {
      try {
        deeds.addAll(Storm.run(seed).deeds());
      } catch (AssertionError failure) {
        failures.add(StringUtils.abbreviate(failure.getMessage(), SEEDS == 1 ? 100_000 : 600));
      }
    }
    assertThat(failures).isEmpty();
    if (SEEDS >= 20) {
      assertThat(deeds).contains("transfer", "muted", "heard say");
      assertThat(
              List.of(
                  "wage",
                  "drunk",
                  "bonus",
                  "number",
                  "ticket",
                  "conjured",
                  "banished",
                  "grabbed",
                  "stashed",
                  "fetched",
                  "tallied",
                  "signed",
                  "praised",
                  "event",
                  "cloaked",
                  "slowed",
                  "blasted",
                  "swung",
                  "ordered",
                  "rebalance"))
          .allSatisfy(deed -> assertThat((long) deeds.count(deed)).as(deed).isGreaterThan(SEEDS));
    }
  }

  @Test
  void aSeedReplaysExactly() throws Exception {
    assertThat(Storm.run(7).traceHash())
        .isEqualTo(Storm.run(7).traceHash())
        .isNotEqualTo(Storm.run(8).traceHash());
  }

  static Stream<Arguments> safeguards() throws NoSuchMethodException {
    Implementation withoutWaiting =
        MethodCall.invoke(named("confirmAll"))
            .withArgument(0)
            .andThen(MethodCall.invoke(Runnable.class.getMethod("run")).onArgument(1));
    return Stream.of(
        Arguments.of(
            "multiverse.roles.world.ownership.Ownership",
            "isNewer",
            FixedValue.value(true),
            "a second owner"),
        Arguments.of(
            "multiverse.cluster.territory.TerritoryTable",
            "requireMember",
            StubMethod.INSTANCE,
            "after it was given up"),
        Arguments.of(
            "multiverse.cluster.membership.Membership",
            "holdsLease",
            FixedValue.value(true),
            "ran hooks without its lease"),
        Arguments.of(
            "multiverse.roles.world.entities.EntityRegistry",
            "whenConfirmed",
            withoutWaiting,
            "each wage to be paid once"),
        Arguments.of(
            "multiverse.roles.world.hooks.CallReceiver",
            "replyWhenConfirmed",
            MethodCall.invoke(Runnable.class.getMethod("run")).onArgument(1),
            "a number was told"),
        Arguments.of(
            "multiverse.roles.proxy.view.HidingLog",
            "hasNewsFor",
            FixedValue.value(false),
            "a hidden entity leaked"),
        Arguments.of(
            "multiverse.roles.world.movement.SpeedLimits",
            "limitAt",
            FixedValue.value(20.0),
            "above the speed limit"),
        Arguments.of(
            "multiverse.game.changes.ReceiptTable",
            "add",
            StubMethod.INSTANCE,
            "each addition to be made once"),
        Arguments.of(
            "multiverse.game.changes.ValueDigests",
            "add",
            StubMethod.INSTANCE,
            "each update to be made once"));
  }

  @ParameterizedTest(name = "{0}.{1}")
  @MethodSource("safeguards")
  void withoutASafeguardSomeSeedFindsItsFault(
      String type, String method, Implementation body, String finding) throws Exception {
    try (Sabotage unused = new Sabotage(type, method, body)) {
      OptionalLong found =
          LongStream.concat(
                  LongStream.of(LIKELY_SEEDS.getOrDefault(finding, 0L)),
                  LongStream.rangeClosed(1, 400))
              .filter(seed -> finds(seed, finding))
              .findFirst();
      assertThat(found).as("a seed with: %s", finding).isPresent();
      System.out.printf("Without %s, seed %d finds the fault%n", method, found.getAsLong());
    }
  }

  private static boolean finds(long seed, String finding) {
    Throwable failure = catchThrowable(() -> Storm.run(seed));
    return failure != null && failure.getMessage().contains(finding);
  }
}
