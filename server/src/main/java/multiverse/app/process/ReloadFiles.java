package multiverse.app.process;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import java.util.regex.Pattern;
import multiverse.game.instances.Reloading;
import org.apache.logging.log4j.LogManager;

/**
 * How the launcher asks for a reload: by a file in {@code var/run}, which any process there may
 * take and answer. That needs no port, and only the folder's owner can do it.
 */
public final class ReloadFiles {
  private static final String ASKED = ".reload";
  private static final String ANSWERED = ".reloaded";
  private static final long POLL_MS = 50;

  private ReloadFiles() {}

  /** Empty if no process answered in time. */
  public static Optional<Reloading.Result> ask() throws IOException, InterruptedException {
    Path request = Files.createTempFile(RunFiles.folder(), "", ASKED);
    Path answer = answerTo(request);
    try {
      for (long waitedMs = 0; waitedMs < Reloading.TIMEOUT_MS + 10_000; waitedMs += POLL_MS) {
        if (Files.exists(answer)) {
          String[] parts = Files.readString(answer).split(" ", 2);
          return Optional.of(new Reloading.Result(Boolean.parseBoolean(parts[0]), parts[1]));
        }
        Thread.sleep(POLL_MS);
      }
      return Optional.empty();
    } finally {
      Files.deleteIfExists(request);
      Files.deleteIfExists(answer);
    }
  }

  /** Takes the requests that are waiting. */
  static void serve(Reloader reloader) {
    try (DirectoryStream<Path> requests =
        Files.newDirectoryStream(RunFiles.folder(), "*" + ASKED)) {
      for (Path request : requests) {
        // Of several processes, the one that deletes it has it.
        if (Files.deleteIfExists(request)) {
          var unused = reloader.start().thenAcceptAsync(result -> write(answerTo(request), result));
        }
      }
    } catch (IOException e) {
      LogManager.getLogger().debug("Cannot look for requests to reload: {}", e.toString());
    }
  }

  private static void write(Path answer, Reloading.Result result) {
    try {
      Path partial = Files.writeString(Path.of(answer + ".new"), result.ok() + " " + result.text());
      Files.move(partial, answer, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      LogManager.getLogger().warn("Cannot tell the launcher how the reload went: {}", e.toString());
    }
  }

  private static Path answerTo(Path request) {
    return Path.of(request.toString().replaceFirst(Pattern.quote(ASKED) + "$", ANSWERED));
  }
}
