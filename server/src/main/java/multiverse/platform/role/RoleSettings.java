package multiverse.platform.role;

import multiverse.settings.Setting;

/** The keys that the roles read. */
public final class RoleSettings {
  public static final Setting<Double> PERCEIVER_RANGE_M =
      Setting.number("multiverse.perceiver_range", 100, 1, 2000);
  public static final Setting<Double> MAX_SPEED_M_PER_S =
      Setting.number("multiverse.max_speed", 20, 0.1, 1000);
  public static final Setting<String> BOT_KEY = Setting.text("multiverse.bot_key", "");
  public static final Setting<Boolean> TLS_TERMINATOR =
      Setting.flag("multiverse.tls_terminator", false);
  public static final Setting<String> WORLD_NAME =
      Setting.text("multiverse.worldname", "sampleworld");
  public static final Setting<Integer> MAX_USERS =
      Setting.integer("multiverse.max_concurrent_users", 50_000, 0, 1_000_000);
  public static final Setting<Integer> MAX_HANDSHAKES =
      Setting.integer("multiverse.max_handshakes", 5_000, 1, 1_000_000);
  public static final Setting<Integer> MAX_HANDSHAKES_PER_ADDRESS =
      Setting.integer("multiverse.max_handshakes_per_address", 1_000, 1, 1_000_000);
  public static final Setting<Long> HANDSHAKE_TIMEOUT_MS =
      Setting.secondsAsMs("multiverse.handshake_timeout", 30, 0.1, 3600);
  public static final Setting<Long> TICKET_LIFETIME_MS =
      Setting.secondsAsMs("multiverse.ticket_lifetime", 30, 0.1, 3600);
  public static final Setting<Long> HEARTBEAT_MS =
      Setting.secondsAsMs("multiverse.heartbeat_interval", 5, 0.1, 600);
  public static final Setting<Long> SILENCE_TIMEOUT_MS =
      Setting.secondsAsMs("multiverse.silence_timeout", 60, 0.5, 86_400);
  public static final Setting<Long> IDLE_TIMEOUT_MS =
      Setting.secondsAsMs("multiverse.idle_timeout", 0, 0, 31_536_000);
  public static final Setting<Long> RESUME_GRACE_MS =
      Setting.secondsAsMs("multiverse.resume_grace", 30, 0, 3600);
  public static final Setting<Long> SLOW_READER_TIMEOUT_MS =
      Setting.secondsAsMs("multiverse.slow_reader_timeout", 20, 0.1, 3600);
  public static final Setting<Integer> MAX_BACKLOG_BYTES =
      Setting.integer("multiverse.max_backlog_bytes", 2_000_000, 1000, 1_000_000_000);
  public static final Setting<Integer> CLIENT_BYTES_PER_S =
      Setting.integer("multiverse.client_bytes_per_second", 500_000, 500, 3_000_000);

  /** With 0, the interval follows the load. */
  public static final Setting<Long> FLUSH_INTERVAL_MS =
      Setting.secondsAsMs("multiverse.flush_interval", 0, 0, 0.5);

  public static final Setting<Integer> MAX_MESSAGES_PER_S =
      Setting.integer("multiverse.max_messages_per_second", 200, 1, 1_000_000);
  public static final Setting<Long> SAVE_INTERVAL_MS =
      Setting.secondsAsMs("multiverse.save_interval", 4, 0.1, 3600);
  public static final Setting<Long> LEASE_MS = Setting.secondsAsMs("multiverse.lease", 5, 0.5, 600);
  public static final Setting<Long> BALANCE_INTERVAL_MS =
      Setting.secondsAsMs("multiverse.balance_interval", 30, 1, 3600);
  public static final Setting<Long> HOOK_TIME_LIMIT_MS =
      Setting.secondsAsMs("multiverse.hook_time_limit", 0.25, 0.001, 60);

  private RoleSettings() {}
}
