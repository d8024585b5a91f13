package multiverse.app.cli;

/** A command cannot do what was asked. The message is complete, and meant for the user. */
final class LaunchException extends RuntimeException {
  private static final long serialVersionUID = 1;

  LaunchException(String message) {
    super(message);
  }
}
