package multiverse.roles.world.hooks;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import multiverse.cluster.messages.BlockId;
import multiverse.cluster.messages.BlockKey;
import multiverse.cluster.messages.Search;
import multiverse.cluster.messages.Strays;
import multiverse.cluster.messages.Topics;
import multiverse.cluster.territory.Territory;
import multiverse.cluster.territory.TerritoryWatch;
import multiverse.platform.role.RoleContext;
import multiverse.protocol.EntityKind;
import multiverse.roles.world.entities.Entity;
import multiverse.roles.world.entities.EntityListener;
import multiverse.roles.world.entities.EntityRegistry;

/**
 * Decides which world managers a search must ask. Those are the owners of its area, and any that
 * has announced a stray there: an entity that it cannot hand off yet, as when a hook is waiting.
 */
final class SearchScope implements EntityListener {
  /** Strays are announced each second. */
  private static final long ANNOUNCEMENT_LIFETIME_MS = 5000;

  private static final int MAX_BLOCKS_PER_MESSAGE = 10_000;

  /** Its entities are anywhere in the main world, so no area says who has them. */
  private static final BlockKey MAIN_LANDMARKS = BlockKey.landmarks(0);

  private final RoleContext context;
  private final String managerId;
  private final TerritoryWatch territory;
  private final EntityRegistry registry;

  /** By block and world manager, until when it is taken to have strays there. */
  private final Map<BlockKey, Map<String, Long>> strays = new HashMap<>();

  private long askAllUntilMs;

  SearchScope(
      RoleContext context, String managerId, TerritoryWatch territory, EntityRegistry registry) {
    this.context = context;
    this.managerId = managerId;
    this.territory = territory;
    this.registry = registry;
    registry.addListener(this);
    askAllUntilMs = context.clock().nowMs() + ANNOUNCEMENT_LIFETIME_MS;
  }

  Collection<String> managersFor(Search search) {
    Territory now = territory.current();
    List<BlockKey> blocks = now.managers().size() > 1 ? EntitySearch.blocksOf(search) : null;
    if (blocks == null || !territory.isUsable() || context.clock().nowMs() < askAllUntilMs) {
      return now.managers();
    }
    Set<String> asked = new TreeSet<>();
    for (BlockKey block : blocks) {
      if (!block.equals(MAIN_LANDMARKS)) {
        asked.addAll(now.ownersOf(block));
      } else if (search.hasKind() && search.getKind() == EntityKind.PLAYER) {
        continue;
      }
      asked.addAll(strays.getOrDefault(block, Map.of()).keySet());
    }
    asked.retainAll(now.managers());
    return asked;
  }

  void onStrays(Strays announced) {
    long untilMs = context.clock().nowMs() + ANNOUNCEMENT_LIFETIME_MS;
    for (BlockId block : announced.getBlocksList()) {
      strays
          .computeIfAbsent(BlockKey.fromWire(block), unused -> new HashMap<>())
          .put(announced.getManager(), untilMs);
    }
  }

  /** Entities are where the last territory had them, until their strays have been announced. */
  void onTerritoryChange() {
    askAllUntilMs = context.clock().nowMs() + ANNOUNCEMENT_LIFETIME_MS;
  }

  void sweep() {
    long nowMs = context.clock().nowMs();
    strays.values().forEach(byManager -> byManager.values().removeIf(untilMs -> untilMs < nowMs));
    strays.values().removeIf(Map::isEmpty);
    if (territory.current().managers().size() > 1) {
      announce(
          registry.blocksInUse().stream()
              .filter(this::isUnexpected)
              .filter(block -> registry.filedIn(block).stream().anyMatch(SearchScope::isRunning))
              .toList());
    }
  }

  @Override
  public void onAdded(Entity entity) {
    announceIfItStrays(entity);
  }

  @Override
  public void onMoved(Entity entity, BlockKey from) {
    if (!from.equals(entity.body.block)) {
      announceIfItStrays(entity);
    }
  }

  private void announceIfItStrays(Entity entity) {
    if (territory.current().managers().size() > 1 && isUnexpected(entity.body.block)) {
      // Most are given up in the task in hand.
      context
          .loop()
          .execute(
              () -> {
                BlockKey block = entity.body.block;
                if (isRunning(entity) && isUnexpected(block) && !isFreshlyAnnounced(block)) {
                  announce(List.of(block));
                }
              });
    }
  }

  /** The others may forget an announcement a sweep sooner than this world manager does. */
  private boolean isFreshlyAnnounced(BlockKey block) {
    long untilMs = strays.getOrDefault(block, Map.of()).getOrDefault(managerId, 0L);
    return untilMs - context.clock().nowMs() > ANNOUNCEMENT_LIFETIME_MS / 2;
  }

  private boolean isUnexpected(BlockKey block) {
    return block.equals(MAIN_LANDMARKS) || !territory.current().hasPartOf(managerId, block);
  }

  private static boolean isRunning(Entity entity) {
    return !entity.control.frozen;
  }

  private void announce(List<BlockKey> blocks) {
    for (List<BlockKey> part : Iterables.partition(blocks, MAX_BLOCKS_PER_MESSAGE)) {
      Strays message =
          Strays.newBuilder()
              .setManager(managerId)
              .addAllBlocks(Lists.transform(part, BlockKey::toWire))
              .build();
      onStrays(message);
      context.bus().publish(Topics.STRAYS, message);
    }
  }
}
