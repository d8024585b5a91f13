package multiverse.time;

/** Limits a rate while allowing bursts, on the caller's clock. Not thread-safe. */
public final class TokenBucket {
  private final double perS;
  private final double burst;
  private double tokens;
  private long filledMs;

  public TokenBucket(double perS, double burst, long nowMs) {
    this.perS = perS;
    this.burst = burst;
    tokens = burst;
    filledMs = nowMs;
  }

  public double available(long nowMs) {
    if (nowMs > filledMs) {
      tokens = Math.min(burst, tokens + perS * (nowMs - filledMs) / 1000);
      filledMs = nowMs;
    }
    return tokens;
  }

  public boolean tryTake(double amount, long nowMs) {
    if (available(nowMs) < amount) {
      return false;
    }
    tokens -= amount;
    return true;
  }

  /** Takes what has been spent already, into debt if need be. */
  public void take(double amount) {
    tokens -= amount;
  }
}
