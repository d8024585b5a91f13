package multiverse.store;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/** Keeps a database, with its password hashes and its token key, from the host's other users. */
final class SqliteFiles {
  private static final Logger LOG = LogManager.getLogger();
  private static final Set<PosixFilePermission> OWNER =
      PosixFilePermissions.fromString("rwx------");

  private SqliteFiles() {}

  /** SQLite takes an empty file for a new database, and gives its logs the same permissions. */
  static void createIfAbsent(Path file) throws IOException {
    try {
      Files.createFile(
          file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    } catch (FileAlreadyExistsException e) {
      // It is closed to others once it has turned out to be a database.
    }
  }

  static void closeToOthers(Path database) throws IOException {
    Path real = database.toRealPath();
    for (String name : List.of(real.toString(), real + "-wal", real + "-shm", database + ".lock")) {
      Path file = Path.of(name);
      try {
        Set<PosixFilePermission> permissions = Files.getPosixFilePermissions(file);
        if (permissions.retainAll(OWNER)) {
          Files.setPosixFilePermissions(file, permissions);
        }
      } catch (NoSuchFileException e) {
        // The logs exist only while the database is open.
      } catch (FileSystemException e) {
        LOG.warn(
            "Other users can read the database, and only its owner can change that: {}",
            e.getMessage());
      }
    }
  }
}
