package multiverse.ops.overview;

import com.google.common.collect.EvictingQueue;
import java.util.List;
import java.util.Queue;
import multiverse.protocol.Overview;
import multiverse.time.Clock;

/** What has lately happened to the world's processes, kept whether or not a page is open. */
final class ClusterEvents {
  static final int KEPT = 40;

  private final Clock clock;
  private final Queue<Overview.Event> events = EvictingQueue.create(KEPT);

  ClusterEvents(Clock clock) {
    this.clock = clock;
  }

  void add(String text) {
    add(text, false);
  }

  void addFailure(String text) {
    add(text, true);
  }

  /** The oldest comes first. */
  List<Overview.Event> recent() {
    return List.copyOf(events);
  }

  private void add(String text, boolean failure) {

    events.add(
        Overview.Event.newBuilder()
            .setTimeMs(clock.nowMs())
            .setText(text)
            .setFailure(failure)
            .build());
  }
}
