package multiverse.roles.world.ownership;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import multiverse.cluster.messages.BlockKey;
import multiverse.roles.world.entities.Borders;
import multiverse.roles.world.entities.Entity;
import multiverse.roles.world.entities.EntityListener;

/**
 * The entities that the next sweep must look at: those that may be frozen, outside the territory,
 * without a controller, or waiting for their notices to be confirmed.
 */
final class SweepList implements EntityListener {
  private final SetMultimap<String, Entity> byMember = LinkedHashMultimap.create();
  private final Set<Entity> listed = new LinkedHashSet<>();
  private final Borders borders;

  SweepList(Borders borders) {
    this.borders = borders;
  }

  void add(Entity entity) {
    listed.add(entity);
  }

  /** The sweep has found nothing more to do for it. */
  void settle(Entity entity) {
    listed.remove(entity);
  }

  /** Call before a claim changes the member that must stay alive for it. */
  void onClaim(Entity entity, String member) {
    byMember.remove(entity.control.member, entity);
    byMember.put(member, entity);
  }

  List<Entity> due(Predicate<String> memberIsGone) {
    for (String member : byMember.keySet()) {
      if (memberIsGone.test(member)) {
        listed.addAll(byMember.get(member));
      }
    }
    return List.copyOf(listed);
  }

  @Override
  public void onAdded(Entity entity) {
    byMember.put(entity.control.member, entity);
    listed.add(entity);
  }

  @Override
  public void onRemoved(Entity entity) {
    byMember.remove(entity.control.member, entity);
    listed.remove(entity);
  }

  @Override
  public void onMoved(Entity entity, BlockKey from) {
    if (!from.equals(entity.body.block) || !borders.isWellInside(entity)) {
      listed.add(entity);
    }
  }

  @Override
  public void onNotice(Entity entity) {
    listed.add(entity);
  }
}
