package multiverse.simpleclient.verdict;

import java.util.List;
import multiverse.simpleclient.run.Outcome;

/** Something that a run is judged by. */
@FunctionalInterface
public interface Criterion {
  List<Check> judge(Outcome outcome, Summary summary);
}
