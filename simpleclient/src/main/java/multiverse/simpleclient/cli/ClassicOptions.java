package multiverse.simpleclient.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import multiverse.simpleclient.measure.Names;
import multiverse.simpleclient.measure.Sample;
import multiverse.simpleclient.runner.LoadRun;
import multiverse.simpleclient.runner.Phase;
import multiverse.simpleclient.runner.RunListener;
import org.apache.commons.lang3.Validate;
import org.apache.logging.log4j.LogManager;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** Multiverse's flags for what each bot does. */
public final class ClassicOptions implements Setup.Part {
  @Option(
      names = "-s",
      paramLabel = "FILE",
      description = "A Jython script that each bot runs before it logs in. Repeatable.")
  private List<Path> scripts = new ArrayList<>();

  @Option(
      names = "-X",
      paramLabel = "OPTIONS",
      parameterConsumer = NextWord.class,
      description = "Added to every PlayerClient's options.")
  private String extraArguments = "";

  @Option(
      names = "--login-cycle",
      paramLabel = "MINUTES",
      description = "Log out after this long, and in again 5 s later.")
  private double cycleMinutes;

  @Option(names = "--exit-after-login", description = "Only log in: exit 0, or 1 with the cause.")
  private boolean exitAfterLogin;

  @Option(
      names = "--delete",
      paramLabel = "NAME",
      description = "Only delete this character of the account. Repeatable.")
  private List<String> deletions = new ArrayList<>();

  @Option(names = "-f", paramLabel = "FILE", description = "End the run when this file disappears.")
  private @Nullable Path sentinel;

  @Option(names = "--pid", paramLabel = "FILE", description = "Write the process's id.")
  private @Nullable Path pidFile;

  @Option(names = "--log-counters", description = "Log the message counts each second.")
  private boolean logCounters;

  @Option(
      names = {"-L", "--tcp", "--ms-tcp"},
      hidden = true)
  private boolean unusedFlag;

  @Option(
      names = {"-t", "-p"},
      hidden = true)
  private @Nullable String unusedFile;

  /** The flags that are accepted, and have no meaning here. */
  public static final List<String> MEANINGLESS = List.of("-L", "--tcp", "--ms-tcp", "-t", "-p");

  public boolean saysWhatBotsDo() {
    return !scripts.isEmpty()
        || !extraArguments.isEmpty()
        || cycleMinutes > 0
        || exitAfterLogin
        || !deletions.isEmpty();
  }

  public List<Path> scripts() {
    return scripts;
  }

  public String extraArguments() {
    return extraArguments;
  }

  /** 0 for none. */
  public long cycleMs() {
    return (long) Math.ceil(cycleMinutes * 60_000);
  }

  public boolean exitsAfterLogin() {
    return exitAfterLogin;
  }

  public List<String> deletions() {
    return deletions;
  }

  @Override
  public void addTo(Setup setup) throws IOException {
    Validate.isTrue(cycleMinutes >= 0, "--login-cycle cannot be negative");
    if (pidFile != null) {
      Files.writeString(Setup.writable(pidFile), ProcessHandle.current().pid() + "\n");
    }
    if (sentinel != null) {
      Validate.isTrue(
          Files.exists(sentinel),
          "-f %s: no such file; make it first, and remove it to end the run",
          sentinel);
      setup.listeners.add(new Sentinel(sentinel));
    }
    if (logCounters) {
      setup.listeners.add(
          new RunListener() {
            @Override
            public void onSample(Phase phase, Sample sample) {
              LogManager.getLogger("counters")
                  .warn(
                      "sent {}, received {}",
                      sample.counters(Names.SENT + Names.FRAMES),
                      sample.counters(Names.RECEIVED + Names.FRAMES));
            }
          });
    }
  }

  /** Takes the next word even if it looks like a flag, as PlayerClient's options do. */
  static final class NextWord implements CommandLine.IParameterConsumer {
    @Override
    @SuppressWarnings("JdkObsolete") // picocli's interface has a Stack.
    public void consumeParameters(
        java.util.Stack<String> words, CommandLine.Model.ArgSpec option, CommandSpec command) {
      if (words.isEmpty()) {
        throw new ParameterException(
            command.commandLine(), "-X needs PlayerClient's options, in quotes");
      }
      option.setValue(words.pop());
    }
  }

  private static final class Sentinel implements RunListener {
    private final Path file;
    private @Nullable LoadRun run;

    Sentinel(Path file) {
      this.file = file;
    }

    @Override
    public void onStart(LoadRun started) {
      run = started;
    }

    @Override
    public void onSample(Phase phase, Sample sample) {
      if (run != null && !Files.exists(file)) {
        run.stop(file + " was removed");
      }
    }
  }
}
