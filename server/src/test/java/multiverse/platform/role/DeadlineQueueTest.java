package multiverse.platform.role;

import static org.assertj.core.api.Assertions.assertThat;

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
  void whatIsRemovedOrNeverDueIsNotKept() {
    queue.offer("removed", 10);
    queue.remove("removed");
    queue.offer("never", DeadlineQueue.NEVER);

    assertThat(queue.takeDue(Long.MAX_VALUE)).isEmpty();
  }
}
