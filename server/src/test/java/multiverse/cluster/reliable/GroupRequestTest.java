package multiverse.cluster.reliable;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.lifecycle.BeforeTry;

class GroupRequestTest {
  private static final long TIMEOUT_MS = 10_000;
  private static final long REPEAT_MS = 250;

  private final Set<String> group = new TreeSet<>();
  private final Set<String> answering = new TreeSet<>();

  /** The answers, each time that the request ended. */
  private final List<Map<String, String>> endings = new ArrayList<>();

  @BeforeTry
  void reset() {
    group.addAll(List.of("a", "b", "c"));
    answering.addAll(group);
    endings.clear();
  }

  @Property(seed = "1", tries = 50)
  void itEndsOnceWithEveryAnswerAndLeavesNoTimer(
      @ForAll long seed, @ForAll @IntRange(max = 40) int lossPercent) {
    FaultyNetwork network = new FaultyNetwork(seed, lossPercent);
    GroupRequest<String> request = start(network);

    network.run(TIMEOUT_MS - 1000);

    assertThat(endings).containsExactly(Map.of("a", "a!", "b", "b!", "c", "c!"));
    assertThat(request.hasTimedOut()).isFalse();
    assertThat(network.hasTimers()).isFalse();
  }

  @Property(seed = "1", tries = 50)
  void aSilentMemberIsAwaitedUntilTheTimeoutAndThenNamed(
      @ForAll long seed, @ForAll @IntRange(max = 40) int lossPercent) {
    FaultyNetwork network = new FaultyNetwork(seed, lossPercent);
    answering.remove("b");
    GroupRequest<String> request = start(network);

    network.run(TIMEOUT_MS - 10);
    assertThat(endings).isEmpty();
    network.run(1000);

    assertThat(endings).containsExactly(Map.of("a", "a!", "c", "c!"));
    assertThat(request.hasTimedOut()).isTrue();
    assertThat(request.missing()).containsExactly("b");
    assertThat(network.hasTimers()).isFalse();
  }

  @Property(seed = "1", tries = 50)
  void aMemberThatLeavesTheGroupIsNoLongerAwaited(
      @ForAll long seed, @ForAll @IntRange(max = 40) int lossPercent) {
    FaultyNetwork network = new FaultyNetwork(seed, lossPercent);
    answering.remove("b");
    GroupRequest<String> request = start(network);

    network.run(1000);
    group.remove("b");
    network.run(TIMEOUT_MS);

    assertThat(endings).containsExactly(Map.of("a", "a!", "c", "c!"));
    assertThat(request.hasTimedOut()).isFalse();
  }

  @Property(seed = "1", tries = 20)
  void answersOnTheirWayDoNotEndACancelledRequest(@ForAll long seed) {
    FaultyNetwork network = new FaultyNetwork(seed, 0);
    GroupRequest<String> request = start(network);

    request.cancel();
    network.run(1000);

    assertThat(request.missing()).isEmpty();
    assertThat(endings).isEmpty();
    assertThat(network.hasTimers()).isFalse();
  }

  private GroupRequest<String> start(FaultyNetwork network) {
    GroupRequest<String> request = new GroupRequest<>(network.loop, () -> group);
    request.start(
        TIMEOUT_MS,
        REPEAT_MS,
        () ->
            answering.forEach(
                member ->
                    network.send(() -> network.send(() -> request.onAnswer(member, member + "!")))),
        () -> endings.add(Map.copyOf(request.answers())));
    return request;
  }
}
