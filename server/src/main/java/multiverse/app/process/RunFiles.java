package multiverse.app.process;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.base.Strings;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import multiverse.settings.Folders;
import org.apache.commons.io.file.PathUtils;

/**
 * A process's files in {@code var/run}. It holds a lock on its pid file for as long as it lives, so
 * a pid that has been reused is never taken for it.
 */
public record RunFiles(ProcessName name) {
  /** How far a process has come. */
  public enum Phase {
    STARTING,
    RUNNING,
    STOPPING,
    STOPPED,
    FAILED
  }

  /** What a process last said of itself, and how long ago. */
  public record State(Phase phase, String detail, long ageMs) {
    public boolean isUnhealthy() {
      return detail.startsWith(UNHEALTHY);
    }
  }

  /** Begins the detail of a process that runs, but cannot use the database. */
  static final String UNHEALTHY = "unhealthy: ";

  private static final int CLAIM_ATTEMPTS = 10;

  public static Path folder() {
    return Folders.var().resolve("run");
  }

  /** Processes that were started here and not removed since, in the order of stopping. */
  public static List<RunFiles> list() throws IOException {
    if (!Files.isDirectory(folder())) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(folder())) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(file -> file.endsWith(".pid"))
          .map(com.google.common.io.Files::getNameWithoutExtension)
          .filter(ProcessName::isValid)
          .map(ProcessName::new)
          .sorted()
          .map(RunFiles::new)
          .toList();
    }
  }

  /** The arguments that it was launched with. */
  public Path arguments() {
    return file("args");
  }

  /** While this file exists, the process stops without draining, because its peers stop too. */
  public Path noDrainFlag() {
    return file("nodrain");
  }

  /** Makes the pid file this process's, until it ends or closes the result. */
  FileChannel claim() throws IOException, InterruptedException {
    Files.createDirectories(folder());
    FileChannel channel = FileChannel.open(file("pid"), CREATE, WRITE);
    // A launcher that looks for the process holds the lock for an instant.
    for (int attempt = 1; channel.tryLock() == null; attempt++) {
      if (attempt == CLAIM_ATTEMPTS) {
        channel.close();
        throw new IOException(
            name + " is already running, as pid " + Files.readString(file("pid")).strip());
      }
      Thread.sleep(20);
    }
    channel
        .truncate(0)
        .write(
            ByteBuffer.wrap(
                (ProcessHandle.current().pid() + "\n").getBytes(StandardCharsets.UTF_8)));
    Files.deleteIfExists(noDrainFlag());
    return channel;
  }

  /** A folder of the process's own, emptied of what its last run left. Claim the name first. */
  Path emptyScratchFolder() throws IOException {
    Path scratch =
        Files.createDirectories(Folders.var().resolve("cache/native").resolve(name.text()));
    PathUtils.cleanDirectory(scratch);
    return scratch;
  }

  /** Empty unless it is alive. The process itself must not ask, since that would drop its lock. */
  public Optional<ProcessHandle> process() throws IOException {
    try (FileChannel channel = FileChannel.open(file("pid"), READ)) {
      if (channel.tryLock(0, Long.MAX_VALUE, true) != null) {
        return Optional.empty();
      }
      String pid = Files.readString(file("pid")).strip();
      return pid.isEmpty() ? Optional.empty() : ProcessHandle.of(Long.parseLong(pid));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  void write(Phase phase, String detail) throws IOException {
    String text = phase + " " + detail + "\n";
    try {
      Files.move(Files.writeString(file("state.new"), text), file("state"), ATOMIC_MOVE);
    } catch (IOException e) {
      // A full disk has no room for a new file, but the old one keeps the block that it has.
      int oldBytes = (int) Files.size(file("state"));
      Files.writeString(file("state"), Strings.padEnd(text, oldBytes, ' '), WRITE);
    }
  }

  public State state() throws IOException {
    try {
      String[] parts = Files.readString(file("state")).split(" ", 2);
      long ageMs = System.currentTimeMillis() - Files.getLastModifiedTime(file("state")).toMillis();
      return new State(Phase.valueOf(parts[0]), parts[1].strip(), ageMs);
    } catch (NoSuchFileException | IllegalArgumentException e) {
      return new State(Phase.STARTING, "", 0);
    }
  }

  void writePageAddress(String address) throws IOException {
    PrivateFiles.write(file("page"), address + "\n");
  }

  /**
   * With the key, if the page needs it. Empty unless the process serves the page, and is this
   * user's.
   */
  public Optional<String> pageAddress() throws IOException {
    return Files.isReadable(file("page")) && process().isPresent()
        ? Optional.of(Files.readString(file("page")).strip())
        : Optional.empty();
  }

  public void forgetState() throws IOException {
    Files.deleteIfExists(file("state"));
  }

  /** Takes a process that has ended off the list. */
  public void remove() throws IOException {
    for (Path file :
        List.of(file("pid"), file("state"), file("page"), arguments(), noDrainFlag())) {
      Files.deleteIfExists(file);
    }
  }

  private Path file(String extension) {
    return folder().resolve(name + "." + extension);
  }
}
