package multiverse.simpleclient.bot;

import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.regex.Pattern;

/** An action failed. The message is complete, and meant for the user. */
public class BotException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The system call before a socket's error, and the address after it, which bury the cause. */
  private static final Pattern NETTY_DETAILS =
      Pattern.compile("^\\w+\\(\\.\\.\\) failed[^:]*: |: \\S*/\\S+:\\d+$");

  /** Something did not happen in time. */
  public static final class Timeout extends BotException {
    private static final long serialVersionUID = 1;

    public Timeout(String message) {
      super(message);
    }
  }

  /** The world's rules refused a request. Nothing is broken. */
  public static final class Declined extends BotException {
    private static final long serialVersionUID = 1;

    public Declined(String message) {
      super(message);
    }
  }

  public BotException(String message) {
    super(message, null, false, false);
  }

  /** What a future failed with, out of its wrapping. */
  public static Throwable unwrap(Throwable failure) {
    return failure instanceof CompletionException && failure.getCause() != null
        ? failure.getCause()
        : failure;
  }

  public static String describe(Throwable failure) {
    Throwable cause = unwrap(failure);
    String message = Objects.toString(cause.getMessage(), cause.toString());
    return cause instanceof IOException ? NETTY_DETAILS.matcher(message).replaceAll("") : message;
  }
}
