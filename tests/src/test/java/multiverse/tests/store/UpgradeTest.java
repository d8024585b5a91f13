package multiverse.tests.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import multiverse.cluster.territory.Territory;
import multiverse.cluster.territory.TerritoryTable;
import multiverse.game.accounts.AccountTable;
import multiverse.game.accounts.BanTable;
import multiverse.settings.Settings;
import multiverse.store.Databases;
import multiverse.tests.harness.ScratchWorld;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A SQLite world of the first release meets today's schema. */
class UpgradeTest {
  private static final Path RELEASED =
      ScratchWorld.HOME.resolve("tests/src/test/resources/releases/1.0.0/world.db");

  @TempDir Path folder;

  private static List<Map<String, Object>> contents(Path file) {
    try (Handle db = Jdbi.open("jdbc:sqlite:" + file)) {
      return db.select(
              """
              SELECT version, name, x, hex(properties) FROM flyway_schema_history, characters
              ORDER BY version, oid\
              """)
          .mapToMap()
          .list();
    }
  }

  private void open() throws IOException {
    Databases.open(Settings.DEFAULTS, folder.resolve("world.db")).close();
  }

  @Test
  void aPrivateBackupOfTheOldSchemaIsTakenOnce() throws IOException {
    Path file = Files.copy(RELEASED, folder.resolve("world.db"));
    List<Map<String, Object>> before = contents(file);
    open();
    open();
    Path backup = folder.resolve("world.schema-4.backup");
    assertThat(folder.toFile().list((unused, name) -> name.contains("backup")))
        .containsExactly("world.schema-4.backup");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(backup)))
        .isEqualTo("rw-------");
    assertThat(contents(backup)).isNotEmpty().isEqualTo(before).isNotEqualTo(contents(file));
  }

  @Test
  void aSecondUpgradeAfterGoingBackReplacesTheFirstOnesBackup() throws IOException {
    Path backup = Files.writeString(folder.resolve("world.schema-4.backup"), "older");
    List<Map<String, Object>> before = contents(Files.copy(RELEASED, folder.resolve("world.db")));
    open();
    assertThat(contents(backup)).isEqualTo(before);
  }

  @Test
  void withoutABackupThereIsNoUpgrade() throws IOException {
    Path file = Files.copy(RELEASED, folder.resolve("world.db"));
    List<Map<String, Object>> before = contents(file);
    Files.createDirectories(folder.resolve("world.schema-4.backup/in the way"));
    assertThatThrownBy(this::open).hasMessageContainingAll("not upgraded", "world.schema-4.backup");
    assertThat(contents(file)).isEqualTo(before);
  }

  @Test
  void theTerritoryOfAClusterThatDiedIsReadAndCanBeChanged() throws IOException {
    Path file = Files.copy(RELEASED, folder.resolve("world.db"));
    try (Handle db = Jdbi.open("jdbc:sqlite:" + file)) {
      db.execute(
          "UPDATE territory SET version = 7, managers = 'wmgr_1-a,wmgr_2-b,wmgr_3-c', draining ="
              + " 'wmgr_3-c'");
    }
    open();
    try (Handle db = Jdbi.open("jdbc:sqlite:" + file)) {
      Territory upgraded = new Territory(TerritoryTable.read(db));
      assertThat(upgraded.version()).isEqualTo(7);
      assertThat(upgraded.managers())
          .map(upgraded::describe)
          .containsExactly("x < 0", "x >= 0", "nothing");
      assertThat(
              TerritoryTable.change(db, Territory::withPlacesForAll)
                  .getAssignment()
                  .getTerrain()
                  .getHigh()
                  .getManager())
          .isEqualTo("wmgr_2");
    }
  }

  @Test
  void bansAndPasswordsAreKept() throws IOException {
    Path file = Files.copy(RELEASED, folder.resolve("world.db"));
    try (Handle db = Jdbi.open("jdbc:sqlite:" + file)) {
      db.execute(
          "INSERT INTO accounts VALUES (-1, 'Bad', 'hash', TRUE, ''), (-2, 'Good', 'hash', FALSE, NULL)");
    }
    open();
    try (Handle db = Jdbi.open("jdbc:sqlite:" + file)) {
      assertThat(BanTable.find(db, -1, false)).contains(new BanTable.Ban(-1, "Bad", "", false));
      assertThat(BanTable.find(db, -2, true)).isEmpty();
      assertThat(AccountTable.find(db, -1))
          .contains(new AccountTable.Account(-1, "Bad", "hash", true));
    }
  }

  @Test
  void aNewWorldNeedsNoBackup() throws IOException {
    open();
    assertThat(folder).isDirectoryNotContaining("glob:**backup*");
  }
}
