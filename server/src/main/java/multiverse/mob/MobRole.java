package multiverse.mob;

import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import multiverse.cluster.MemberIds;
import multiverse.cluster.Roster;
import multiverse.cluster.TerritoryWatch;
import multiverse.control.Controller;
import multiverse.definition.Spawner;
import multiverse.definition.WorldDefinition;
import multiverse.messages.Member;
import multiverse.protocol.Appearance;
import multiverse.protocol.EntityKind;
import multiverse.runtime.Role;
import multiverse.runtime.RoleContext;

/**
 * Runs its share of the world's mobs. A mob's OID follows from its spawner, so a role that takes it
 * over replaces the one that was there instead of doubling it.
 */
public final class MobRole implements Role {
  /** Above every character's OID, and below 2^53 so that JavaScript holds them exactly. */
  private static final long FIRST_OID = 1L << 48;

  private static final long OIDS_PER_SPAWNER = 100_000;

  private final RoleContext context;
  private final WorldDefinition world;
  private final Roster roster;
  private final TerritoryWatch territory = new TerritoryWatch();
  private final Controller controller;
  private final Long2ObjectMap<Mob> mobs = new Long2ObjectOpenHashMap<>();
  private final LongAdder paths = new LongAdder();
  private final CompletableFuture<Void> ready = new CompletableFuture<>();
  private final CompletableFuture<Void> drained = new CompletableFuture<>();
  private List<String> sharedWith = List.of();
  private boolean mobLost;
  private volatile int mobCount;

  public MobRole(RoleContext context, WorldDefinition world) {
    this.context = context;
    this.world = world;
    roster = new Roster(context, Member.Kind.MOB, member -> member.setMobs(mobCount));
    controller = new Controller(context, roster.id(), territory);
  }

  @Override
  public CompletableFuture<Void> start() {
    context
        .loop()
        .execute(
            () -> {
              territory.start(context.bus());
              territory.onChange(this::takeShare);
              controller.start();
              roster.start(this::takeShare);
            });
    return ready;
  }

  @Override
  public CompletableFuture<Void> drain() {
    context.loop().execute(() -> roster.enter(Member.Phase.DRAINING));
    return drained;
  }

  @Override
  public CompletableFuture<Void> stop() {
    return CompletableFuture.runAsync(
        () -> {
          mobs.values().forEach(Mob::stopThinking);
          roster.enter(Member.Phase.STOPPED);
        },
        context.loop());
  }

  @Override
  public MobMXBean mbean() {
    return new MobMXBean() {
      @Override
      public int getMobs() {
        return mobCount;
      }

      @Override
      public long getPathCount() {
        return paths.sum();
      }
    };
  }

  /** A mob that now belongs to a peer keeps walking here until the peer takes it. */
  private void takeShare() {
    if (roster.phase() == Member.Phase.STARTING && territory.isUsable()) {
      roster.enter(Member.Phase.SERVING);
    }
    List<Member> serving = roster.serving(Member.Kind.MOB);
    if (roster.phase() == Member.Phase.DRAINING && (mobs.isEmpty() || serving.isEmpty())) {
      drained.complete(null);
    }
    List<String> ids = serving.stream().map(Member::getId).toList();
    if (roster.phase() != Member.Phase.SERVING
        || !ids.contains(roster.id())
        || (ids.equals(sharedWith) && !mobLost)) {
      return;
    }
    sharedWith = ids;
    mobLost = false;
    for (int index = 0; index < world.spawners().size(); index++) {
      Spawner spawner = world.spawners().get(index);
      for (int copy = 0; copy < spawner.count(); copy++) {
        long oid = FIRST_OID + index * OIDS_PER_SPAWNER + copy;
        if (!mobs.containsKey(oid) && MemberIds.pick(serving, oid).getId().equals(roster.id())) {
          Mob mob = new Mob(context, spawner.behaviour(), paths, () -> lose(oid));
          mobs.put(oid, mob);
          mob.spawn(
              controller,
              Appearance.newBuilder()
                  .setOid(oid)
                  .setName(spawner.name())
                  .setKind(EntityKind.MOB)
                  .setTemplate(spawner.template())
                  .build());
        }
      }
    }
    mobCount = mobs.size();
    ready.complete(null);
  }

  private void lose(long oid) {
    mobs.remove(oid);
    mobCount = mobs.size();
    mobLost = true;
  }
}
