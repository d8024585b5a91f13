package multiverse.ops.console;

import java.util.Map;

/** The port that {@code -M} opens. */
public interface RemoteJmxMXBean {
  int getPort();

  Map<String, Long> getRefusalsByReason();
}
