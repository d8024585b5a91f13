package multiverse.app.cli;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import multiverse.logging.Logs;
import multiverse.settings.Folders;

/** Finds and starts the other programs that commands need. */
final class Programs {
  private static final int OUTPUT_TAIL_LINES = 15;

  private Programs() {}

  /** Looks on the PATH, then in {@code alsoIn}. */
  static Optional<Path> find(String program, String... alsoIn) {
    String path = Objects.requireNonNullElse(System.getenv("PATH"), "");
    return Stream.concat(Arrays.stream(path.split(File.pathSeparator)), Arrays.stream(alsoIn))
        .map(folder -> Path.of(folder, program))
        .filter(Files::isExecutable)
        .findFirst();
  }

  static String launcher(String script) {
    return Folders.home().resolve("bin").resolve(script).toString();
  }

  /** Starts a program that outlives this one and its terminal. */
  static Process detach(String name, List<String> command) throws IOException {
    List<String> detached = new ArrayList<>(command);
    detached.add(0, find("setsid").isPresent() ? "setsid" : "nohup");
    Files.createDirectories(output(name).getParent());
    return new ProcessBuilder(detached)
        .redirectInput(new File("/dev/null"))
        .redirectErrorStream(true)
        .redirectOutput(output(name).toFile())
        .start();
  }

  /** The end of what a detached program printed. */
  static String outputTail(String name) throws IOException {
    List<String> lines =
        new String(Files.readAllBytes(output(name)), StandardCharsets.UTF_8).lines().toList();
    return String.join(
        "\n", lines.subList(Math.max(0, lines.size() - OUTPUT_TAIL_LINES), lines.size()));
  }

  private static Path output(String name) {
    return Logs.folder().resolve(name + ".out");
  }
}
