package multiverse.wire;

/** The peer sent bytes that break the protocol. It has no stack trace, so garbage stays cheap. */
public final class WireException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public WireException(String cause) {
    super(cause, null, false, false);
  }
}
