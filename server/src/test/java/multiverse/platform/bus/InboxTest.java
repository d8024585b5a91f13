package multiverse.platform.bus;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.junit.jupiter.api.Test;

class InboxTest {
  @Test
  void slowMessagesLeaveTheLoopTimeForItsTimers() {
    Queue<Runnable> tasks = new ArrayDeque<>();
    Inbox inbox = new Inbox(tasks::add);
    List<Integer> delivered = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      int number = i;
      inbox.offer(
          () -> {
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(3));
            delivered.add(number);
          });
    }

    tasks.remove().run();
    assertThat(delivered).hasSizeBetween(1, 2);
    while (!tasks.isEmpty()) {
      tasks.remove().run();
    }
    assertThat(delivered).hasSize(20).isSorted();
  }
}
