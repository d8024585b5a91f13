package multiverse.cluster.reliable;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class SendWindowTest {
  @Property(seed = "1", tries = 100)
  void eachItemArrivesOnceAndInOrder(
      @ForAll long seed,
      @ForAll @IntRange(max = 40) int lossPercent,
      @ForAll @IntRange(min = 1, max = 10) int maxInFlight) {
    FaultyNetwork network = new FaultyNetwork(seed, lossPercent);
    SendWindow<Integer> window = new SendWindow<>(maxInFlight, item -> 1);
    List<Integer> items = IntStream.range(0, 30).boxed().toList();
    List<Integer> received = new ArrayList<>();
    List<Integer> acknowledged = new ArrayList<>();
    items.forEach(item -> network.loop.schedule(30L * item, () -> window.add(item)));
    network.loop.every(170, window::rewind);
    network.loop.every(
        50,
        () -> {
          while (window.canSend()) {
            int item = window.next();
            long number = window.lastSent();
            network.send(
                () -> {
                  if (number == received.size() + 1) {
                    received.add(item);
                  }
                  int count = received.size();
                  network.send(() -> window.acknowledge(count, acknowledged::add));
                });
          }
        });

    for (int step = 0; step < 1000 && acknowledged.size() < items.size(); step++) {
      network.run(50);
      assertThat(window.lastSent() - acknowledged.size()).isLessThanOrEqualTo(maxInFlight);
      assertThat(acknowledged.size()).isLessThanOrEqualTo(received.size());
    }

    assertThat(received).isEqualTo(items);
    assertThat(acknowledged).isEqualTo(items);
    assertThat(window.size()).isZero();
  }

  @Property(seed = "1", tries = 100)
  void aNewReceiverGetsAllButTheOnceOnlyItemsThatWereOnTheirWay(
      @ForAll @Size(min = 12, max = 30) List<@IntRange(max = 1000) Integer> items,
      @ForAll @IntRange(max = 10) int acknowledged) {
    SendWindow<Integer> window = new SendWindow<>(10, item -> 1);
    items.forEach(window::add);
    while (window.canSend()) {
      window.next();
    }
    assertThat(window.acknowledge(acknowledged, item -> {})).isEqualTo(acknowledged > 0);
    List<Integer> onTheirWay = items.subList(acknowledged, 10);

    assertThat(window.rewindWithout(item -> item % 2 == 1))
        .isEqualTo(onTheirWay.stream().filter(item -> item % 2 == 1).toList());

    List<Integer> expected =
        new ArrayList<>(onTheirWay.stream().filter(item -> item % 2 == 0).toList());
    expected.addAll(items.subList(10, items.size()));
    for (int i = 0; i < expected.size(); i++) {
      assertThat(window.next()).isEqualTo(expected.get(i));
      assertThat(window.lastSent()).isEqualTo(acknowledged + i + 1L);
    }
    assertThat(window.canSend()).isFalse();
  }
}
