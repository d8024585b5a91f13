package multiverse.simpleclient.measure;

/** The names of a sample's figures. Those that end in a dot are prefixes. */
public final class Names {
  /** Timing: from one bot's sending a change or a chat line to another's decoding it. */
  public static final String DELAY = "delay";

  /** Timing: the delay of those moves that were made within 15 m of the bot that decoded them. */
  public static final String NEAR_DELAY = "near_delay";

  /** Timing: how late the bots' own threads ran. */
  public static final String LAG = "lag";

  /** Timings, by action or scope. */
  public static final String ACTION = "action.";

  /** Counters, by action or scope. */
  public static final String ACTION_ERRORS = "action_errors.";

  public static final String ACTION_DECLINED = "action_declined.";

  public static final String ACTIONS = "actions";
  public static final String ERRORS = "errors";
  public static final String LOGGED_IN = "logged_in";
  public static final String SENDS = "sends";

  /** Each refusal once, whatever scopes it also ended. */
  public static final String REQUESTS_DECLINED = "requests_declined";

  public static final String RESUMES = "resumes";

  /** Moves to another proxy that a proxy asked for. */
  public static final String TRANSFERS = "transfers";

  /** The timing from the loss of a link until its bot resumed or gave up. */
  public static final String LOST_LINK = "lost_link";

  public static final String CORRECTIONS = "corrections";
  public static final String SCENARIOS_PASSED = "scenarios_passed.";
  public static final String SCENARIOS_FAILED = "scenarios_failed.";

  /** The run ended while they were still going. */
  public static final String SCENARIOS_STOPPED = "scenarios_stopped.";

  public static final String MISMATCHES = "mismatches";
  public static final String MISMATCHES_BY_KIND = "mismatches.";

  /** Counters, by cause: what would have been a mismatch without it. */
  public static final String EXCUSED = "excused.";

  /** Counters of what fails a run that was not told to expect outages. */
  public static final String UNEXPECTED_OUTAGES = "unexpected_outages";

  public static final String UNEXPECTED_LOST_LINKS = "unexpected_lost_links";

  /** Gauges of the world as a whole. Agents see the same, so theirs do not add up. */
  public static final String WORLD = "world.";

  public static final String OUTAGES = WORLD + "outages";
  public static final String OUTAGE_MS = WORLD + "outage_ms";

  /** Gauges: the characters that have been in the world, and those whose view has been checked. */
  public static final String CHARACTERS = "characters";

  public static final String CHARACTERS_CHECKED = "characters_checked";

  /** The part of {@link #BOT_MS} in which the bot checked its view. */
  public static final String CHECKED_MS = "checked_ms";

  public static final String VIEW_CHECKS = "view_checks";
  public static final String CENSUS_CHECKS = "census_checks";
  public static final String LINE_CHECKS = "line_checks";
  public static final String EVENT_CHECKS = "event_checks";

  /** The views in which the next two were counted. */
  public static final String VIEWS_COUNTED = "views_counted";

  public static final String IN_VIEW = "in_view";
  public static final String MOBS_IN_VIEW = "mobs_in_view";

  /** The events that observers got. Each view that was counted stands for a second of that. */
  public static final String EVENTS = "events";

  /** Counters: one of these, then a column, then a message type. */
  public static final String SENT = "sent.";

  public static final String RECEIVED = "received.";

  public static final String FRAMES = "frames.";
  public static final String BYTES = "bytes.";
  public static final String PAYLOAD_BYTES = "payload_bytes.";

  /** Counters of the bots' own process. */
  public static final String CPU_MS = "cpu_ms";

  public static final String BOT_MS = "bot_ms";

  /** Gauges, by state. */
  public static final String BOTS = "bots.";

  /** Gauges. */
  public static final String THREADS = "threads";

  public static final String RSS_BYTES = "rss_bytes";

  /** The server's counters, by process. */
  public static final String SERVER_CPU_MS = "server.cpu_ms.";

  /** The time that a process's other counters cover, which is longer after it has been silent. */
  public static final String SERVER_UPTIME_MS = "server.uptime_ms.";

  public static final String SERVER_MOB_PATHS = "server.mob_paths.";
  public static final String SERVER_STORE_CALLS = "server.store_calls.";
  public static final String SERVER_STORE_MICROS = "server.store_micros.";
  public static final String SERVER_POOL_BUSY_MICROS = "server.pool_busy_micros.";

  /** The server's counters, by hook or behaviour. */
  public static final String SERVER_SCRIPT_FAULTS = "server.script_faults.";

  /** The server's counters, by type of request. */
  public static final String SERVER_REQUESTS = "server.requests.";

  public static final String SERVER_REQUEST_MICROS = "server.request_micros.";

  /** The server's gauges, by process. */
  public static final String SERVER_RSS_BYTES = "server.rss_bytes.";

  public static final String SERVER_HEAP_BYTES = "server.heap_bytes.";
  public static final String SERVER_TICK_MICROS = "server.tick_micros.";
  public static final String SERVER_FLUSH_INTERVAL_MICROS = "server.flush_interval_micros.";

  /** The server's gauges, by queue. */
  public static final String SERVER_QUEUE = "server.queue.";

  private Names() {}
}
