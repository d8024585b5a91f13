package multiverse.ops.metrics;

/** The world's script. */
public interface ScriptsMXBean {
  /**
   * Loads the script again in every process that runs it, and says where. If that fails anywhere it
   * throws, with file, line and cause, and the last good script runs on there.
   */
  String reload();
}
