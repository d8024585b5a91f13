package multiverse.tests.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import multiverse.settings.Settings;
import multiverse.store.Databases;
import org.junit.jupiter.api.Test;

class SqliteStoreTest extends StoreContract {
  @Override
  Settings settings() {
    return Settings.DEFAULTS;
  }

  @Test
  void aFileThatIsNoDatabaseIsNamedAndLeftAlone() throws IOException {
    Path file = Files.writeString(folder.resolve("letter.db"), "Dear reader, ".repeat(100));
    assertThatThrownBy(() -> Databases.open(settings(), file))
        .hasMessageContainingAll("letter.db", "not a database");
    assertThat(file).hasContent("Dear reader, ".repeat(100));
  }
}
