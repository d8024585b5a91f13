package multiverse.platform.role;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DeadlineQueueTest {
  private final DeadlineQueue<String> queue = new DeadlineQueue<>();

  @Test
  void itemsComeOnceByDeadlineAndThenByArrival() {
    queue.offer("late", 21);
    queue.offer("z", 20);
    queue.offer("a", 20);
    queue.offer("early", 10);

    assertThat(queue.takeDue(9)).isEmpty();
    assertThat(queue.takeDue(20)).containsExactly("early", "z", "a");
    assertThat(queue.takeDue(30)).containsExactly("late");
  }

  @Test
  void anItemKeepsTheEarliestOfItsDeadlines() {
    queue.offer("item", 30);
    queue.offer("item", 10);
    queue.offer("item", 20);

    assertThat(queue.takeDue(10)).containsExactly("item");
    assertThat(queue.takeDue(30)).isEmpty();
  }

  @Test
  void manyItemsComeAsFromASortedList() {
    Random random = new Random(1);
    Map<String, Long> expected = new LinkedHashMap<>();
    for (long nowMs = 0; nowMs < 2000; nowMs += 10) {
      for (int i = 0; i < 50; i++) {
        String item = "item" + random.nextInt(1000);
        long dueMs = nowMs + random.nextInt(500);
        if (random.nextInt(5) == 0) {
          queue.remove(item);
          expected.remove(item);
        } else {
          queue.offer(item, dueMs);
          expected.computeIfPresent(item, (unused, earlier) -> earlier > dueMs ? null : earlier);
          expected.putIfAbsent(item, dueMs);
        }
      }
      long untilMs = nowMs;
      List<String> due =
          expected.keySet().stream()
              .filter(item -> expected.get(item) <= untilMs)
              .sorted(Comparator.comparing(expected::get))
              .toList();
      due.forEach(expected::remove);

      assertThat(queue.takeDue(nowMs)).isEqualTo(due);
    }
  }

  @Test
  void whatIsRemovedOrNeverDueIsNotKept() {
    queue.offer("removed", 10);
    queue.remove("removed");
    queue.offer("never", DeadlineQueue.NEVER);

    assertThat(queue.takeDue(Long.MAX_VALUE)).isEmpty();
  }
}
