package multiverse.cluster.replication;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.embedded.EmbeddedChannel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import multiverse.cluster.messages.BlockAnnouncements;
import multiverse.cluster.messages.BlockId;
import multiverse.cluster.messages.BlockKey;
import multiverse.cluster.messages.BlockNumbers;
import multiverse.cluster.messages.SnapshotChunk;
import multiverse.cluster.messages.SnapshotRequest;
import multiverse.cluster.messages.TerritoryRecord;
import multiverse.cluster.messages.Topics;
import multiverse.cluster.territory.TerritoryWatch;
import multiverse.edge.transport.NettyLoop;
import multiverse.platform.bus.Bus;
import multiverse.platform.bus.MemoryBus;
import multiverse.platform.role.Loop;
import multiverse.platform.role.RoleContext;
import multiverse.settings.Settings;
import org.junit.jupiter.api.Test;

class BlockFeedTest {
  private static final String MANAGER = "wmgr_1";

  private final EmbeddedChannel thread = new EmbeddedChannel();
  private final Loop loop = new NettyLoop(thread.eventLoop());
  private final Bus bus = new MemoryBus().connect(loop);
  private final Map<BlockKey, Long> numbers = new HashMap<>();
  private final List<Integer> requestSizes = new ArrayList<>();

  @Test
  void anAnnouncementInPartsRevealsOnlyTheBatchesThatWereLost() {
    TerritoryWatch territory = new TerritoryWatch();
    territory.offer(TerritoryRecord.newBuilder().setVersion(1).addManagers(MANAGER).build());
    BlockFeed feed =
        new BlockFeed(
            new RoleContext(
                "proxy_1", loop, () -> 0, new Random(1), bus, null, Settings.DEFAULTS, null, null),
            territory);
    feed.start(null);
    bus.subscribe(Topics.snapshotRequests(MANAGER), this::answer);
    loop.execute(
        () -> {
          for (int x = 0; x < 12_000; x++) {
            numbers.put(new BlockKey(0, x, 0), x + 1L);
            feed.watch(new BlockKey(0, x, 0));
          }
        });
    deliverAll();
    assertThat(requestSizes).containsExactly(10_000, 2000);

    announce();
    assertThat(feed.gaps()).isZero();

    numbers.remove(new BlockKey(0, 5, 0));
    numbers.put(new BlockKey(0, 6, 0), 99_999L);
    announce();
    assertThat(feed.gaps()).isEqualTo(2);
  }

  private void announce() {
    List<BlockNumbers> parts = BlockAnnouncements.of(MANAGER, numbers);
    assertThat(parts).hasSizeGreaterThan(1);
    parts.forEach(part -> bus.publish(Topics.BLOCK_NUMBERS, part));
    deliverAll();
  }

  /** Each turn of the loop delivers only a part of a burst. */
  private void deliverAll() {
    for (int turn = 0; turn < 100; turn++) {
      thread.runPendingTasks();
    }
  }

  private void answer(SnapshotRequest request) {
    requestSizes.add(request.getBlocksCount());
    for (BlockId block : request.getBlocksList()) {
      long number = numbers.getOrDefault(BlockKey.fromWire(block), 0L);
      bus.publish(
          Topics.snapshots(request.getReplyTo()),
          SnapshotChunk.newBuilder()
              .setManager(MANAGER)
              .setBlock(block)
              .setNumber(number)
              .setLast(true)
              .build());
    }
  }
}
