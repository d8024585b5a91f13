package multiverse.tests.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Statement;
import java.util.function.Function;
import multiverse.settings.Settings;
import multiverse.store.Databases;
import multiverse.store.SqlStore;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.Test;

class SqliteStoreTest extends StoreContract {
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
  void aFileThatIsNoDatabaseIsNamedAndLeftAlone() throws IOException {
    Path file = Files.writeString(folder.resolve("letter.db"), "Dear reader, ".repeat(100));
    assertThatThrownBy(() -> Databases.open(settings(), file))
        .hasMessageContainingAll("letter.db", "not a database");
    assertThat(file).hasContent("Dear reader, ".repeat(100));
  }
}
