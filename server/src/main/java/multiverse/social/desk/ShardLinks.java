package multiverse.social.desk;

import com.google.common.collect.Maps;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import multiverse.cluster.Roster;
import multiverse.cluster.SocialStream;
import multiverse.messages.Member;
import multiverse.messages.SocialItem;
import multiverse.messages.SocialPacket;
import multiverse.messages.Topics;
import multiverse.runtime.RoleContext;

/** A social role's streams, one for each proxy shard that has opened one. */
final class ShardLinks {
  private record Link(String member, SocialStream stream) {}

  private final RoleContext context;
  private final Roster roster;
  private final DeskFigures figures;
  private final BiConsumer<SocialStream, SocialItem> onItem;
  private final Consumer<SocialStream> onClose;
  private final Map<String, Link> open = new TreeMap<>();

  /** Each shard's last stream that was given up, to tell it so if it was only paused. */
  private final Map<String, SocialStream> closed = new HashMap<>();

  ShardLinks(
      RoleContext context,
      Roster roster,
      DeskFigures figures,
      BiConsumer<SocialStream, SocialItem> onItem,
      Consumer<SocialStream> onClose) {
    this.context = context;
    this.roster = roster;
    this.figures = figures;
    this.onItem = onItem;
    this.onClose = onClose;
  }

  void start() {
    context.bus().subscribe(Topics.social(roster.id()), this::hear);
    context.loop().every(SocialStream.TICK_MS, this::tick);
  }

  boolean isDelivered() {
    return open.values().stream().allMatch(link -> link.stream.isDelivered());
  }

  void sendToAll(SocialItem item) {
    open.values().forEach(link -> link.stream.send(item));
  }

  void dropTheGone() {
    closeIf(link -> roster.isGone(link.member));
    // A shard with nothing to say would not find out otherwise.
    closed.forEach(
        (shard, stream) -> {
          if (roster.alive(Member.Kind.PROXY).stream()
              .anyMatch(proxy -> shard.startsWith(proxy.getId()))) {
            stream.close();
          }
        });
  }

  private void hear(SocialPacket packet) {
    String shard = packet.getSender();
    Link link = open.get(shard);
    SocialStream last = link == null ? closed.get(shard) : link.stream;
    if (last == null || last.generation() < packet.getGeneration()) {
      close(shard);
      closed.remove(shard);
      link =
          new Link(
              packet.getMember(),
              new SocialStream(context, roster.id(), roster.id(), shard, packet.getGeneration()));
      open.put(shard, link);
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
    open.values().forEach(link -> figures.resends.add(link.stream.tick() ? 1 : 0));
    closeIf(link -> link.stream.isOverfull());
  }

  private void closeIf(Predicate<Link> condition) {
    List.copyOf(Maps.filterValues(open, condition::test).keySet()).forEach(this::close);
  }

  private void close(String shard) {
    Link link = open.remove(shard);
    if (link != null) {
      onClose.accept(link.stream);
      link.stream.close();
      closed.put(shard, link.stream);
    }
  }
}
