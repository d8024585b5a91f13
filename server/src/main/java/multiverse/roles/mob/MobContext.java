package multiverse.roles.mob;

import multiverse.cluster.ownership.Controller;
import multiverse.game.instances.Grounds;
import multiverse.platform.role.RoleContext;

/** What all the mobs of a role share. */
public record MobContext(
    RoleContext context,
    Controller controller,
    ThinkScheduler scheduler,
    MobPerception perception,
    Grounds grounds,
    FootprintPublisher footprints,
    ScriptGuard scripts,
    MobMetrics metrics) {
  public long nowMs() {
    return context.clock().nowMs();
  }
}
