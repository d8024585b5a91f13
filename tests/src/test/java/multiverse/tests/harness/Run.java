package multiverse.tests.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.awaitility.core.ThrowingRunnable;

/** A program that a test started. Its output and errors go to one file. Closing kills it. */
public final class Run implements AutoCloseable {
  /** Generous, since the machine may be busy. Nothing waits this long when all is well. */
  public static final Duration PATIENCE =
      Duration.ofSeconds(Integer.getInteger("patience", Needs.size(120, 300)));

  private final Process process;
  private final Path output;

  public Run(ProcessBuilder builder) {
    try {
      output = Files.createTempFile("multiverse-run", ".out");
      output.toFile().deleteOnExit();
      process = builder.redirectErrorStream(true).redirectOutput(output.toFile()).start();
      process.getOutputStream().close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Run of(String... command) {
    return new Run(new ProcessBuilder(command));
  }

  /** Sends a signal, such as KILL, TERM, STOP or CONT. */
  public static void signal(long pid, String signal) {
    of("bash", "-c", "kill -s \"$0\" \"$1\"", signal, String.valueOf(pid)).succeeds();
  }

  public static void eventually(ThrowingRunnable assertion) {
    await().atMost(PATIENCE).pollDelay(Duration.ZERO).pollInSameThread().untilAsserted(assertion);
  }

  public long pid() {
    return process.pid();
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  public String output() {
    try {
      return new String(Files.readAllBytes(output), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Run awaitOutput(String text) {
    eventually(
        () ->
            assertThat(!process.isAlive() || output().contains(text))
                .as("%s in: %s", text, output())
                .isTrue());
    assertThat(output()).contains(text);
    return this;
  }

  /** Waits for the end. */
  public int exitCode() {
    if (process.onExit().completeOnTimeout(null, PATIENCE.toSeconds(), TimeUnit.SECONDS).join()
        == null) {
      close();
      throw new AssertionError("still running after " + PATIENCE + ":\n" + output());
    }
    return process.exitValue();
  }

  /** Waits for the end, and returns the output. */
  public String exitsWith(int code) {
    assertThat(exitCode()).as("exit code after:%n%s", output()).isEqualTo(code);
    return output();
  }

  /**
   * For a run of bots whose flags the test cannot choose. A busy machine makes it invalid, with
   * code 3, which would hide a failure if the summary were not read too.
   */
  public String passesUnlessStarved() {
    assertThat(exitCode()).as("exit code after:%n%s", output()).isIn(0, 3);
    assertThat(output()).contains(", 0 dropped").doesNotContain("Errors, the earliest first");
    return output();
  }

  public String succeeds() {
    return exitsWith(0);
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
