package multiverse.simpleclient.report.verdict;

/** Picks loads to try: twice the last until one breaks, and then the middle of the gap. */
public final class LimitSearch {
  /** The search ends when the gap is this share of the load that held. */
  private static final double PRECISION = 0.1;

  private final int most;
  private int next;
  private int held;
  private int broke;

  public LimitSearch(int first, int most) {
    this.most = most;
    next = Math.min(first, most);
  }

  /** 0 once the search is over. */
  public int next() {
    return next;
  }

  /** Takes the result of a run at {@link #next}. */
  public void record(boolean passed) {
    if (passed) {
      held = next;
    } else {
      broke = next;
    }
    if (broke == 0) {
      next = held == most ? 0 : Math.min(2 * held, most);
    } else {
      next = broke - held <= Math.max(1, held * PRECISION) ? 0 : (held + broke) / 2;
    }
  }

  /** The largest load that passed, or 0. */
  public int held() {
    return held;
  }

  /** The smallest load that failed, or 0. */
  public int broke() {
    return broke;
  }
}
