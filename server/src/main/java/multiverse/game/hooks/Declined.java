package multiverse.game.hooks;

import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Something cannot be done, for a reason that whoever asked is told. Scripts raise and catch it.
 */
public final class Declined extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String reason;

  public Declined(String reason) {
    super(reason, null, false, false);
    this.reason = reason;
  }

  /** For a name that is not among the known ones. */
  public static Declined unknown(String kind, String name, Stream<String> known) {
    String others = known.limit(100).collect(Collectors.joining(", "));
    return new Declined(
        "There is no "
            + kind
            + " \""
            + name
            + "\""
            + (others.isEmpty() ? "" : ". There are: " + others));
  }

  /** The reason alone, which is also what Python prints. */
  @Override
  @SuppressWarnings("OverrideThrowableToString")
  public String toString() {
    return reason;
  }
}
