package multiverse.app.check;

import java.util.List;

/**
 * How one test ended. A file that does not load counts as a test.
 *
 * @param file relative to the world's folder
 * @param problem empty if it passed; its first line is a summary
 */
record TestResult(
    String file, String name, Outcome outcome, String problem, List<String> log, double seconds) {
  enum Outcome {
    PASSED,
    /** An assertion was false. */
    FAILED,
    /** Anything else went wrong, in the test or in the world. */
    ERROR,
    /** An earlier test did not end. */
    SKIPPED
  }

  static TestResult notRun(String file, String name, Outcome outcome, String problem) {
    return new TestResult(file, name, outcome, problem, List.of(), 0);
  }

  static long count(List<TestResult> results, Outcome outcome) {
    return results.stream().filter(result -> result.outcome == outcome).count();
  }
}
