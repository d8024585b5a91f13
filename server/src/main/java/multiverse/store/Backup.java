package multiverse.store;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.CopyOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import multiverse.settings.Settings;

/** Copies a SQLite world as of one moment, while it runs or not. */
public final class Backup {
  private Backup() {}

  /**
   * The copy appears whole or not at all, and replaces nothing. The exception's message is meant
   * for the user.
   */
  public static void write(Settings settings, Path defaultFile, Path copy) throws IOException {
    Path database =
        Databases.sqliteFile(settings, defaultFile)
            .orElseThrow(() -> new IOException("the world is in PostgreSQL: use pg_dump"));
    if (!Files.exists(database)) {
      throw new IOException("there is no database at " + database);
    }
    if (Files.exists(copy)) {
      throw new IOException(copy + " exists already");
    }
    write(database, copy);
  }

  /** An older copy stays until the new one is whole. */
  static void replace(Path database, Path copy) throws IOException {
    write(database, copy, StandardCopyOption.ATOMIC_MOVE);
  }

  private static void write(Path database, Path copy, CopyOption... options) throws IOException {
    Path folder =
        Files.createDirectories(copy.toFile().getCanonicalFile().getParentFile().toPath());
    // Only its owner can read a temporary file, and the copy stays so.
    Path partial = Files.createTempFile(folder, "backup", ".partial");
    try {
      try (Connection connection = Databases.sqliteSource(database.toString()).getConnection();
          PreparedStatement vacuum = connection.prepareStatement("VACUUM INTO ?")) {
        vacuum.setString(1, partial.toString());
        vacuum.execute();
      }
      Files.move(partial, copy, options);
      // SQLite has synced the contents, and this keeps their name through a power cut.
      try (FileChannel names = FileChannel.open(folder)) {
        names.force(true);
      }
    } catch (SQLException e) {
      throw new IOException("cannot copy " + database + ": " + e.getMessage(), e);
    } finally {
      Files.deleteIfExists(partial);
    }
  }
}
