package multiverse.settings;

/** A setting or its file is wrong. The message is complete, and meant for the user. */
public final class SettingException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public SettingException(String message) {
    super(message);
  }
}
