package multiverse.app.process;

import java.util.regex.Pattern;

/** The keys of Multiverse 1.5's server that mean nothing here, and so are not misspellings. */
final class ObsoleteKeys {
  private static final Pattern KEY =
      Pattern.compile(
          "log4j\\..*|multiverse\\.(voice(server|port)|\\w+_voice_groups?|record_voices"
              + "|(msgsvr_|db_)?hostname|db_(type|driver|name)|jdbcjarpath"
              + "|quad_tree_\\w+|(packet|rdp)_aggregation_interval"
              + "|plugin_dep\\..*|world_available_(message|file)|use_class_files"
              + "|(rotate|delete|archive)_logs_on_startup|log_(rdp|voice)_counters"
              + "|log_proxy_histograms(_interval)?|cputime_logging_interval|message_agent_stats"
              + "|enable_mgmt|java\\.(type|jvm_heap_flags))");

  private ObsoleteKeys() {}

  static boolean contain(String key) {
    return KEY.matcher(key).matches();
  }
}
