package multiverse.simpleclient.cli;

import java.io.IOException;
import java.util.List;
import multiverse.simpleclient.report.verdict.Result;

/** A run's result, and where it is to be written. */
public record Trial(Result result, List<Result.Writer> writers) {
  /** Returns the exit code. */
  public int write() throws IOException {
    for (Result.Writer writer : writers) {
      writer.write(result);
    }
    return result.verdict().kind().exitCode();
  }
}
