package multiverse.platform.role;

/** How long a recurring job took in the last whole second. One thread records, and any may read. */
public final class TickTimes {
  private static final long WINDOW_NS = 1_000_000_000;

  private long windowStartNs;
  private long totalNs;
  private long slowestNs;
  private int count;
  private volatile double meanMs;
  private volatile double slowestMs;

  public void record(long startNs, long endNs) {
    totalNs += endNs - startNs;
    slowestNs = Math.max(slowestNs, endNs - startNs);
    count++;
    if (Math.abs(endNs - windowStartNs) >= WINDOW_NS) {
      meanMs = totalNs / 1e6 / count;
      slowestMs = slowestNs / 1e6;
      windowStartNs = endNs;
      totalNs = 0;
      slowestNs = 0;
      count = 0;
    }
  }

  public double meanMs() {
    return meanMs;
  }

  public double slowestMs() {
    return slowestMs;
  }
}
