package multiverse.roles.mob;

import java.util.Map;

/** The mob role's figures. */
public interface MobMXBean {
  int getMobs();

  int getObjects();

  /** Mobs and objects that no client is near. */
  int getAsleep();

  /** Blocks that mobs are looking into. */
  int getWatchedBlocks();

  long getPathCount();

  /** How often each scripted behaviour threw or overran. */
  Map<String, Long> getFaultsByBehaviour();

  long getOverrunCount();

  double getTickTimeMs();

  double getSlowestTickMs();
}
