package multiverse.tests.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Statement;
import java.util.Map;
import java.util.function.Function;
import multiverse.game.changes.Serials;
import multiverse.game.characters.CharacterTable;
import multiverse.game.economy.Catalogue;
import multiverse.game.economy.InventoryTable;
import multiverse.platform.text.CharacterNames;
import multiverse.protocol.Goods;
import multiverse.settings.Settings;
import multiverse.store.Databases;
import multiverse.store.SqlStore;
import multiverse.tests.harness.ScratchWorld;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;

class SqliteStoreTest extends StoreContract {
  private static final Path RELEASED =
      ScratchWorld.HOME.resolve("tests/src/test/resources/releases/1.0.0/world.db");

  @Override
  Settings settings() {
    return Settings.DEFAULTS;
  }

  @Test
  void aStatementThatWorkLeavesOpenIsTakenBackAndUsedAgain() throws IOException {
    Function<Handle, Statement> careless =
        db -> db.select("SELECT 1").scanResultSet((rows, unused) -> rows.get().getStatement());
    try (SqlStore own = new SqlStore(Databases.open(settings(), folder.resolve("own.db")))) {
      Statement first = own.read("first", careless).join();
      assertThat(own.read("second", careless).join()).isSameAs(first);
    }
  }

  @Test
  void onlyItsOwnerCanReadANewDatabaseOrAReleasedOne() throws IOException {
    Path own = Files.createDirectory(folder.resolve("private"));
    Path released = Files.copy(RELEASED, own.resolve("released.db"));
    Files.setPosixFilePermissions(released, PosixFilePermissions.fromString("rw-r--r--"));
    try (SqlStore fresh = new SqlStore(Databases.open(settings(), own.resolve("new.db")));
        SqlStore old = new SqlStore(Databases.open(settings(), released))) {
      fresh.submit("write", Serials::next).join();
      old.submit("write", Serials::next).join();
      assertThat(own.toFile().listFiles())
          .hasSizeGreaterThanOrEqualTo(8)
          .allSatisfy(
              file ->
                  assertThat(
                          PosixFilePermissions.toString(
                              Files.getPosixFilePermissions(file.toPath())))
                      .isEqualTo("rw-------"));
    }
    assertThat(ScratchWorld.HOME.resolve("config/systemd/multiverse.service"))
        .content()
        .contains("\nStateDirectoryMode=0700\n", "\nUMask=0077\n");
  }

  @Test
  void storedCharactersKeepTheirNamesAndStartersAndCannotBeImitated() throws IOException {
    Path file = Files.copy(RELEASED, folder.resolve("names.db"));
    try (Handle db = Jdbi.open("jdbc:sqlite:" + file)) {
      db.useTransaction(
          same -> {
            for (int oid = 5000; oid < 7500; oid++) {
              // The last two look alike.
              String name = oid < 7498 ? "Old " + oid : "Bill" + "\u200b".repeat(oid - 7497);
              db.execute(
                  "INSERT INTO characters (oid, account_id, name, name_key) VALUES (?, -9, ?, ?)",
                  oid,
                  name,
                  CharacterNames.nameKey(name));
            }
          });
    }
    Catalogue catalogue = new Catalogue(Map.of(), Goods.newBuilder().setCoins(100).build());
    try (SqlStore old = new SqlStore(Databases.open(settings(), file))) {
      old.submit(
              "check",
              db -> {
                assertThat(CharacterTable.list(db, -9).getCharacters(2499).getName())
                    .isEqualTo("Bill\u200b\u200b");
                assertThat(InventoryTable.read(db, catalogue, 7499).getGoods().getCoins())
                    .isEqualTo(100);
                assertThat(CharacterTable.create(db, 1, "BiII", Map.of())).isFalse();
                assertThat(CharacterTable.create(db, -9, "Newcomer", Map.of())).isTrue();
                long newcomer = CharacterTable.list(db, -9).getCharacters(0).getOid();
                return assertThat(
                        InventoryTable.read(db, catalogue, newcomer).getGoods().getCoins())
                    .isZero();
              })
          .join();
    }
  }

  @Test
  void aFileThatIsNoDatabaseIsNamedAndLeftAlone() throws IOException {
    Path file = Files.writeString(folder.resolve("letter.db"), "Dear reader, ".repeat(100));
    assertThatThrownBy(() -> Databases.open(settings(), file))
        .hasMessageContainingAll("letter.db", "not a database");
    assertThat(file).hasContent("Dear reader, ".repeat(100));
  }
}
