package multiverse.ops.console;

import java.util.Map;

/** The console's port. */
public interface ConsoleMXBean {
  int getSessions();

  long getCommandCount();

  Map<String, Long> getRefusalsByReason();
}
