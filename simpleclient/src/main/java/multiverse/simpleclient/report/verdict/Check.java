package multiverse.simpleclient.report.verdict;

/**
 * One condition of passing, and what was found.
 *
 * @param excessMs by how much a time missed its limit, or infinity if the check is of another kind
 */
public record Check(String name, boolean passed, String finding, double excessMs) {
  public Check(String name, boolean passed, String finding) {
    this(name, passed, finding, Double.POSITIVE_INFINITY);
  }
}
