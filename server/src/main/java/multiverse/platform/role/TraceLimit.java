package multiverse.platform.role;

import multiverse.protocol.TraceParent;
import multiverse.time.TokenBucket;

/**
 * Decides which of one connection's requests are traced. The client chooses them, so without a
 * limit any stranger could fill the collector, and crowd the others' spans out.
 */
public final class TraceLimit {
  private static final double TRACES_PER_S = 1;
  private static final int BURST = 10;

  /** Today's headers have 55, and later versions may add fields. */
  private static final int MAX_HEADER_CHARACTERS = 256;

  private final RoleContext context;
  private final TokenBucket allowance;
  private boolean trusted;

  public TraceLimit(RoleContext context) {
    this.context = context;
    allowance = new TokenBucket(TRACES_PER_S, BURST, context.clock().nowMs());
  }

  /** A trusted login may trace all that it does. */
  public void setTrusted(boolean trusted) {
    this.trusted = trusted;
  }

  /** The header to follow, or empty. */
  public String admit(TraceParent parent) {
    if (parent.getHeader().length() <= MAX_HEADER_CHARACTERS
        && (trusted || allowance.tryTake(1, context.clock().nowMs()))) {
      return parent.getHeader();
    }
    context.requests().ignoredTraces.increment();
    return "";
  }
}
