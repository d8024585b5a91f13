package multiverse.simulation.harness;

import java.util.List;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import multiverse.app.simulation.SimCluster;
import multiverse.app.simulation.SimProcess;
import multiverse.roles.proxy.Proxy;
import multiverse.roles.world.WorldManager;

/** Breaks a simulated cluster at random, and mends it. */
public final class Faults {
  private static final int MAX_FAULT_MS = 12_000;

  private final SimWorld world;
  private final RandomGenerator random;

  public Faults(SimWorld world) {
    this.world = world;
    random = world.random;
  }

  /** Delay and loss that last until {@link #mendAll}. */
  public void degrade() {
    world.bus.lossRate = random.nextDouble(0.15);
    world.bus.maxDelayMs = 1 + random.nextInt(150);
    world.store.maxDelayMs = 1 + random.nextInt(100);
    world.store.lostAnswerRate = random.nextDouble(0.1);
  }

  public void breakSomething() {
    List<SimCluster.Node<?>> live = nodes().filter(node -> !node.process().isDead()).toList();
    SimCluster.Node<?> victim = live.get(random.nextInt(live.size()));
    SimProcess process = victim.process();
    switch (random.nextInt(10)) {
      case 0, 1 ->
          forAWhile(
              on -> {
                if (on) {
                  process.pause();
                } else {
                  process.resume();
                }
              });
      case 2 -> {
        process.kill();
        replace(victim);
      }
      case 3 -> {
        world.retire(victim);
        replace(victim);
      }
      case 4 -> replace(victim);
      case 5 -> forAWhile(on -> world.bus.down = on);
      case 6 -> forAWhile(on -> world.store.down = on);
      case 7, 8 -> forAWhile(on -> process.cutFromBus = on);
      default -> forAWhile(on -> process.cutFromStore = on);
    }
  }

  public void mendAll() {
    world.bus.lossRate = 0;
    world.bus.maxDelayMs = 1;
    world.bus.down = false;
    world.store.down = false;
    world.store.maxDelayMs = 2;
    world.store.lostAnswerRate = 0;
    for (SimProcess process : nodes().map(SimCluster.Node::process).toList()) {
      process.cutFromBus = false;
      process.cutFromStore = false;
      process.resume();
    }
  }

  private void forAWhile(Consumer<Boolean> fault) {
    fault.accept(true);
    world.time.after(random.nextInt(MAX_FAULT_MS), () -> fault.accept(false));
  }

  private Stream<SimCluster.Node<?>> nodes() {
    return Stream.of(world.managers, world.proxies, world.mobRoles).flatMap(List::stream);
  }

  private void replace(SimCluster.Node<?> node) {
    if (node.role() instanceof WorldManager) {
      world.addManager();
    } else if (node.role() instanceof Proxy) {
      world.addProxy();
    } else {
      world.addMobRole();
    }
  }
}
