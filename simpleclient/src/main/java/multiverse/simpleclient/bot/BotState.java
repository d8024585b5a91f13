package multiverse.simpleclient.bot;

import java.util.Locale;

/** Where a bot is in its life. */
public enum BotState {
  NEW,
  LOGGING_IN,
  IN_WORLD,
  /** It dropped its link on purpose, and has not been told to resume. */
  OFFLINE,
  RESUMING,
  LOGGING_OUT,
  LOGGED_OUT,
  FAILED;

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
