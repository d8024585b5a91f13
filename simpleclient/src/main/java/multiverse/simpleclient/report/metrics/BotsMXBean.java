package multiverse.simpleclient.report.metrics;

import java.util.Map;

/** This process's bots. Percentiles are of the last second, and NaN if nothing was timed in it. */
public interface BotsMXBean {
  Map<String, Integer> getCountByState();

  Map<String, Long> getActionsByName();

  Map<String, Long> getActionErrorsByName();

  Map<String, Double> getActionP99MsByName();

  long getMismatches();

  long getErrors();

  long getResumes();

  Map<String, Long> getBytesSentByType();

  Map<String, Long> getBytesReceivedByType();

  double getDelayP50Ms();

  double getDelayP99Ms();

  /** How late the bots' own threads ran. */
  double getLagP99Ms();
}
