package multiverse.game.instances;

import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.List;
import multiverse.cluster.replication.FootprintFeed;
import multiverse.platform.role.RoleContext;
import multiverse.protocol.FootprintChange;
import multiverse.terrain.Ground;

/** The ground of each instance as it is now: what its template declares, and what has changed. */
public final class Grounds {
  private record Changed(Ground declared, Ground current) {}

  private final WorldTemplates templates;
  private final FootprintFeed feed;
  private final Long2ObjectMap<Changed> byInstance = new Long2ObjectOpenHashMap<>();

  Grounds(RoleContext context, WorldTemplates templates) {
    this.templates = templates;
    feed = new FootprintFeed(context);
  }

  /** A role that does not call this knows only what is declared. */
  public void followChanges(FootprintFeed.Listener listener) {
    feed.start(
        (instance, touched) -> {
          byInstance.remove(instance);
          listener.onChange(instance, touched);
        });
  }

  public FootprintFeed feed() {
    return feed;
  }

  /** The same object until something changes. */
  public Ground of(long instance) {
    WorldTemplate template = templates.of(instance);
    if (template == null) {
      return Ground.NONE;
    }
    Ground declared = template.definition().ground();
    if (feed.isEmpty() || feed.in(instance).isEmpty()) {
      return declared;
    }
    Changed changed = byInstance.get(instance);
    if (changed == null || changed.declared != declared) {
      List<FootprintChange> changes =
          feed.in(instance).values().stream().map(FootprintFeed.Located::change).toList();
      changed = new Changed(declared, declared.with(changes));
      byInstance.put(instance, changed);
    }
    return changed.current;
  }
}
