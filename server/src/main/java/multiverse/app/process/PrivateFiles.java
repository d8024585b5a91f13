package multiverse.app.process;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import multiverse.settings.SettingException;

/** Writes files that may hold passwords. They appear whole, and only their owner can read them. */
public final class PrivateFiles {
  private static final int SECRET_BYTES = 24;

  private PrivateFiles() {}

  public static void write(Path file, String text) throws IOException {
    Files.move(draft(file, text), file, ATOMIC_MOVE);
  }

  public static String newSecret() {
    byte[] drawn = new byte[SECRET_BYTES];
    new SecureRandom().nextBytes(drawn);
    return HexFormat.of().formatHex(drawn);
  }

  /**
   * Reads a secret, first making one up if there is none. Of processes that start together, the
   * first to link its draft sets it for all.
   */
  static String keptSecret(Path file) throws IOException {
    Path draft = draft(file, newSecret() + "\n");
    try {
      Files.createLink(file, draft);
    } catch (FileAlreadyExistsException e) {
      // It is kept between starts.
    } finally {
      Files.delete(draft);
    }
    String secret = Files.readString(file).strip();
    if (secret.isEmpty()) {
      throw new SettingException(file + " is empty: delete it to get a new one");
    }
    return secret;
  }

  /** A temporary file can be read only by its owner. */
  private static Path draft(Path file, String text) throws IOException {
    Path folder = file.toAbsolutePath().resolveSibling("");
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
    return Files.writeString(Files.createTempFile(folder, "private", ".new"), text);
  }
}
