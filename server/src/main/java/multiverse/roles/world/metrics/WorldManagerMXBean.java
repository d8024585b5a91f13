package multiverse.roles.world.metrics;

import java.util.Map;

/** A world manager's figures. Sizes are refreshed each second. */
public interface WorldManagerMXBean {
  /** Players, mobs, and those on their way to another world manager. */
  int getEntities();

  int getPlayers();

  int getMobs();

  /** Blocks with an entity in them. */
  int getBlocks();

  /** Recently claimed or departed entities whose epoch is remembered. */
  int getFences();

  String getTerritory();

  boolean isBalancingPaused();

  /** How often the world's territory has changed to follow the load, since the world was made. */
  long getRebalanceCount();

  double getTickTimeMs();

  double getSlowestTickMs();

  /** How often its periodic jobs have looked at an entity or an instance. Idle ones add nothing. */
  long getVisitCount();

  long getMoveCount();

  long getCommandCount();

  Map<String, Long> getCorrectionsByCause();

  long getHandOffCount();

  int getSaveQueueDepth();

  long getSaveCount();

  /** Saves that came after a newer owner's. */
  long getRefusedSaveCount();

  /** How often the others took this world manager for dead, so that it had to join afresh. */
  long getExpulsionCount();

  /** Those that lie in its territory, the main world aside. */
  int getInstances();

  /** Runs of the script's hooks. */
  long getHookCount();

  /** Runs that raised an error, broke a limit or overran. */
  Map<String, Long> getHookFaultsByHook();

  long getHookOverrunCount();

  /** Runs that were left out because their hook keeps overrunning. */
  long getSkippedHookCount();

  /** Searches and calls that await their answers. */
  int getOpenInquiries();

  /** Spawns that no mob role took. */
  long getFailedSpawnCount();
}
