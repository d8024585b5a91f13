package multiverse.simulation.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.ToLongFunction;
import multiverse.cluster.messages.Census;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.roles.mob.MobMXBean;

/** Finds a scripted world's mobs by their templates. */
public record MobFinder(ScriptedWorld world) {
  public static Point at(double x, double z) {
    return new Point(x, 0, z);
  }

  public Census.Entry only(String template) {
    // For a moment of a hand-off, nobody has it.
    world.sim.runUntil(() -> !world.withTemplate(template).isEmpty());
    List<Census.Entry> all = world.withTemplate(template);
    assertThat(all).as(template).hasSize(1);
    return all.get(0);
  }

  public long oid(String template) {
    return only(template).getAppearance().getOid();
  }

  public Point place(String template) {
    return place(only(template));
  }

  public Point place(Census.Entry entry) {
    return Motion.fromWire(entry.getMotion()).positionAt(world.sim.time.nowMs());
  }

  public List<Point> places(String template) {
    return world.withTemplate(template).stream().map(this::place).toList();
  }

  /** Returns how long it took to come within that distance. */
  public long awaitNear(String template, Point place, double withinM) {
    return world.sim.runUntil(() -> place(template).groundDistanceTo(place) <= withinM);
  }

  public long sum(ToLongFunction<MobMXBean> figure) {
    return world.sim.mobRoles.stream()
        .filter(node -> !node.process().isDead())
        .mapToLong(node -> figure.applyAsLong(node.role().mbean()))
        .sum();
  }

  public long paths() {
    return sum(MobMXBean::getPathCount);
  }
}
