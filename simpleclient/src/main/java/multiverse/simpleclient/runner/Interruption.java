package multiverse.simpleclient.runner;

import java.util.concurrent.CompletableFuture;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/** Turns Ctrl-C and SIGTERM into an orderly end of the run, with the run's own exit code. */
public final class Interruption {
  private final CompletableFuture<String> signalled = new CompletableFuture<>();

  /** Runs a program's work, and ends the process, whatever threads scripts have left. */
  public static void runAndExit(ToIntFunction<Interruption> work) {
    Interruption interruption = new Interruption();
    CompletableFuture<Integer> exitCode = new CompletableFuture<>();
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  if (!exitCode.isDone() && isExitCalled()) {
                    return;
                  }
                  interruption.signalled.complete("it was told to stop");
                  int code = exitCode.join();
                  System.out.flush();
                  Runtime.getRuntime().halt(code);
                },
                "interruption"));
    try {
      exitCode.complete(work.applyAsInt(interruption));
    } catch (RuntimeException | Error e) {
      Thread.currentThread()
          .getUncaughtExceptionHandler()
          .uncaughtException(Thread.currentThread(), e);
      exitCode.complete(1);
    }
    System.exit(exitCode.join());
  }

  /** A script that calls System.exit chooses the code itself. A signal does not pass through it. */
  private static boolean isExitCalled() {
    return Thread.getAllStackTraces().values().stream()
        .flatMap(Stream::of)
        .anyMatch(
            frame ->
                frame.getClassName().equals(Runtime.class.getName())
                    && frame.getMethodName().equals("exit"));
  }

  public boolean hasCome() {
    return signalled.isDone();
  }

  /** Stops the run that it is added to. */
  public RunListener listener() {
    return new RunListener() {
      @Override
      public void onStart(LoadRun run) {
        signalled.thenAccept(run::stop);
      }
    };
  }
}
