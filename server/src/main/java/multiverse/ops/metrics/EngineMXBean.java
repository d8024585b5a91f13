package multiverse.ops.metrics;

import java.util.List;
import java.util.Map;

/** The process as a whole. */
public interface EngineMXBean {
  String getVersion();

  /** The process's name, such as {@code proxy_1}. */
  String getAgentName();

  String getWorldName();

  /** The roles that run here. */
  List<String> getPlugins();

  /** 0 trace, 1 debug, 2 info, 3 warn, 4 error. */
  int getLogLevel();

  void setLogLevel(int level);

  String getLogLevelString();

  /** User and system time since the start. */
  double getCpuSeconds();

  /** Cores in use over the last second. */
  double getCpuCores();

  double getWorldTimeSeconds();

  /** Tasks that wait for each event loop. */
  Map<String, Integer> getQueueDepthByLoop();

  int getConnections();

  /** What the limit on open files leaves room for. */
  int getMaxConnections();

  long getRefusedConnections();
}
