package multiverse.roles.social.dispatch;

import com.google.common.collect.Maps;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import multiverse.cluster.membership.Membership;
import multiverse.cluster.messages.Member;
import multiverse.cluster.messages.SocialItem;
import multiverse.cluster.messages.SocialPacket;
import multiverse.cluster.messages.Topics;
import multiverse.cluster.reliable.SocialStream;
import multiverse.platform.role.RoleContext;
import multiverse.platform.role.Ticker;
import org.jspecify.annotations.Nullable;

/** A social role's streams, one for each proxy shard that has opened one. */
final class ShardLinks {
  private record ShardStream(String member, SocialStream stream) {}

  private final RoleContext context;
  private final Membership membership;
  private final SocialMetrics metrics;
  private final BiConsumer<SocialStream, SocialItem> onItem;
  private final Consumer<SocialStream> onClose;
  private final Ticker ticker;
  private final Map<String, ShardStream> open = new TreeMap<>();

  /** Each shard's last closed stream. A shard that was only paused must be told of the closing. */
  private final Map<String, SocialStream> closed = new HashMap<>();

  private @Nullable SocialItem greeting;

  ShardLinks(
      RoleContext context,
      Membership membership,
      SocialMetrics metrics,
      BiConsumer<SocialStream, SocialItem> onItem,
      Consumer<SocialStream> onClose) {
    this.context = context;
    this.membership = membership;
    this.metrics = metrics;
    this.onItem = onItem;
    this.onClose = onClose;
    ticker = new Ticker(context.loop(), context.clock(), SocialStream.TICK_MS, this::tick);
  }

  void start() {
    context.bus().subscribe(Topics.social(membership.id()), this::hear);
  }

  boolean isDelivered() {
    return open.values().stream().allMatch(link -> link.stream.isDelivered());
  }

  void sendToAll(SocialItem item) {
    open.values().forEach(link -> link.stream.send(item));
  }

  /** Sends it now, and first in each stream that opens later. */
  void greetWith(SocialItem item) {
    greeting = item;
    sendToAll(item);
  }

  void closeStreamsOfLostProxies() {
    closeIf(link -> membership.isGone(link.member));
    // The closing is repeated, since a shard that sends nothing would never notice it.
    closed.forEach(
        (shard, stream) -> {
          if (membership.alive(Member.Kind.PROXY).stream()
              .anyMatch(proxy -> shard.startsWith(proxy.getId()))) {
            stream.close();
          }
        });
  }

  private void hear(SocialPacket packet) {
    String shard = packet.getSender();
    ShardStream link = open.get(shard);
    SocialStream last = link == null ? closed.get(shard) : link.stream;
    if (last == null || last.generation() < packet.getGeneration()) {
      close(shard);
      closed.remove(shard);
      link =
          new ShardStream(
              packet.getMember(),
              new SocialStream(
                  context,
                  ticker,
                  membership.id(),
                  membership.id(),
                  shard,
                  packet.getGeneration()));
      open.put(shard, link);
      if (greeting != null) {
        link.stream.send(greeting);
      }
    }
    if (link == null || link.stream.generation() != packet.getGeneration()) {
      return;
    }
    if (packet.getClosed()) {
      close(shard);
    } else {
      for (SocialItem item : link.stream.receive(packet)) {
        onItem.accept(link.stream, item);
      }
    }
  }

  private void tick() {
    open.values().forEach(link -> metrics.resendCount.add(link.stream.tick() ? 1 : 0));
    closeIf(link -> link.stream.isOverfull());
  }

  private void closeIf(Predicate<ShardStream> condition) {
    List.copyOf(Maps.filterValues(open, condition::test).keySet()).forEach(this::close);
  }

  private void close(String shard) {
    ShardStream link = open.remove(shard);
    if (link != null) {
      onClose.accept(link.stream);
      link.stream.close();
      closed.put(shard, link.stream);
    }
  }
}
