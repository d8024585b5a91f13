package multiverse.roles.world.ownership;

import java.util.Collection;
import java.util.function.Supplier;
import multiverse.cluster.membership.Membership;
import multiverse.cluster.messages.Member;
import multiverse.cluster.messages.Topics;
import multiverse.cluster.territory.Balancer;
import multiverse.cluster.territory.LoadCounter;
import multiverse.cluster.territory.TerritoryWatch;
import multiverse.geometry.Point;
import multiverse.platform.role.RoleContext;
import multiverse.platform.role.RoleSettings;
import multiverse.roles.world.entities.Entity;

/** Reports where this world manager's players are, and stores the plans of its {@link Balancer}. */
public final class LoadSharing {
  private final RoleContext context;
  private final Membership membership;
  private final TerritoryWatch territory;
  private final TerritoryUpdater updater;
  private final Supplier<Collection<Entity>> players;
  private final Balancer balancer = new Balancer();

  public LoadSharing(
      RoleContext context,
      Membership membership,
      TerritoryWatch territory,
      TerritoryUpdater updater,
      Supplier<Collection<Entity>> players) {
    this.context = context;
    this.membership = membership;
    this.territory = territory;
    this.updater = updater;
    this.players = players;
  }

  public void start() {
    context.bus().subscribe(Topics.LOAD, balancer::hear);
    territory.onChange(() -> balancer.onTerritoryChange(territory.current()));
    long intervalMs = context.settings().get(RoleSettings.BALANCE_INTERVAL_MS);
    context.loop().every(intervalMs / Balancer.ROUNDS_PER_INTERVAL, this::runRound);
  }

  private void runRound() {
    if (territory.current().holders().size() > 1 && membership.phase() != Member.Phase.STOPPED) {
      LoadCounter counter = new LoadCounter();
      long nowMs = context.clock().nowMs();
      for (Entity player : players.get()) {
        Point at = player.positionAt(nowMs);
        counter.addPlayer(player.instance(), at.x(), at.z());
      }
      context.bus().publish(Topics.LOAD, counter.toReport(membership.id()));
    }
    balancer.runRound(membership.id()).ifPresent(updater::propose);
  }
}
