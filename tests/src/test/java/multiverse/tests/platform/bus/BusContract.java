package multiverse.tests.platform.bus;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Int32Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import multiverse.platform.bus.Broker;
import multiverse.platform.bus.Bus;
import multiverse.platform.bus.Topic;
import multiverse.tests.harness.Run;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What every bus promises. The test's thread plays the loop. */
abstract class BusContract {
  static final Topic<Int32Value> NUMBERS = new Topic<>("numbers.-1", Int32Value.parser());
  static final Topic<Int32Value> OTHERS = new Topic<>("others", Int32Value.parser());

  final Queue<Runnable> loop = new LinkedBlockingQueue<>();
  final List<Integer> heard = new ArrayList<>();
  Broker broker;
  Bus bus;

  abstract Broker open() throws Exception;

  @BeforeEach
  void connect() throws Exception {
    broker = open();
    bus = broker.connect(loop::add);
  }

  @AfterEach
  void disconnect() {
    broker.close();
  }

  void turn() {
    while (!loop.isEmpty()) {
      loop.remove().run();
    }
  }

  void hears(List<Integer> numbers) {
    Run.eventually(
        () -> {
          turn();
          assertThat(heard).isEqualTo(numbers);
        });
  }

  Bus.Subscription listen(Bus on, Topic<Int32Value> topic) {
    return on.subscribe(topic, number -> heard.add(number.getValue()));
  }

  @Test
  void aPublisherHearsItselfLaterAndInOrderAcrossTopics() {
    listen(bus, NUMBERS);
    listen(bus, OTHERS);
    IntStream.range(0, 3000)
        .forEach(i -> bus.publish(i % 3 == 0 ? NUMBERS : OTHERS, Int32Value.of(i)));
    assertThat(heard).isEmpty();
    hears(IntStream.range(0, 3000).boxed().toList());
  }

  @Test
  void eachSubscriberHearsOnceAndOutlivesTheOthers() {
    Bus.Subscription first = listen(bus, NUMBERS);
    listen(broker.connect(loop::add), NUMBERS);
    bus.publish(OTHERS, Int32Value.of(9));
    bus.publish(NUMBERS, Int32Value.of(1));
    hears(List.of(1, 1));
    first.cancel();
    bus.publish(NUMBERS, Int32Value.of(2));
    hears(List.of(1, 1, 2));
  }

  @Test
  void cancellingSilencesQueuedMessagesAndFreesTheSubject() {
    Bus.Subscription subscription = listen(bus, NUMBERS);
    bus.publish(NUMBERS, Int32Value.of(1));
    Run.eventually(() -> assertThat(broker.getQueueDepth()).isEqualTo(1));
    subscription.cancel();
    subscription.cancel();
    assertThat(broker.getSubjects()).isZero();
    listen(bus, NUMBERS);
    bus.publish(NUMBERS, Int32Value.of(2));
    hears(List.of(2));
  }

  @Test
  void aHandlerThatThrowsCostsOnlyItsMessage() {
    bus.subscribe(NUMBERS, number -> heard.add(6 / number.getValue()));
    bus.publish(NUMBERS, Int32Value.of(0));
    bus.publish(NUMBERS, Int32Value.of(2));
    hears(List.of(3));
  }

  @Test
  void aStalledLoopIsWokenOnceAndItsQueueIsBounded() {
    listen(bus, NUMBERS);
    IntStream.range(0, 100_500).forEach(i -> bus.publish(NUMBERS, Int32Value.of(i)));
    Run.eventually(() -> assertThat(broker.getDropped()).isEqualTo(500));
    assertThat(loop).hasSize(1);
    turn();
    assertThat(heard).hasSize(100_000).isSorted();
  }
}
