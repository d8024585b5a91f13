package multiverse.simpleclient.report.verdict;

import java.util.List;
import multiverse.simpleclient.runner.Outcome;

/** Something that a run is judged by. */
@FunctionalInterface
public interface Criterion {
  List<Check> judge(Outcome outcome, Summary summary);
}
