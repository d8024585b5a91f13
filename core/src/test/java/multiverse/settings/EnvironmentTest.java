package multiverse.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EnvironmentTest {
  private static final Setting<Integer> RANGE = Setting.integer("multiverse.view_range", 1, 1, 99);
  private static final Setting<String> PASSWORD =
      Setting.matching("multiverse.db_password", "long", ".{8,}");
  private static final Setting<String> KEY = Setting.path("multiverse.tls_key");
  private static final Setting<String> CREDENTIALS = Setting.path("multiverse.credentials_file");
  private static final List<Setting<?>> ALL = List.of(RANGE, PASSWORD, KEY, CREDENTIALS);

  @TempDir Path folder;

  @Test
  void aVariableOverridesAFileUnlessItIsEmpty() {
    assertThat(read(Map.of("MULTIVERSE_VIEW_RANGE", " 7 ")).get(RANGE)).isEqualTo(7);
    assertThat(read(Map.of("MULTIVERSE_VIEW_RANGE", "")).get(RANGE)).isEqualTo(5);
    assertThatThrownBy(() -> read(Map.of("MULTIVERSE_VIEW_RANGE", "far")).get(RANGE))
        .hasMessageContainingAll("MULTIVERSE_VIEW_RANGE", "far", "from 1 to 99");
  }

  @ParameterizedTest
  @ValueSource(strings = {"#Zoë = \\1 $x", "#Zoë = \\1 $x\n", "\uFEFF#Zoë = \\1 $x \r\n\r\n"})
  void aSecretsFileMeansTheSameHoweverItWasSaved(String text) throws IOException {
    assertThat(read(Map.of("MULTIVERSE_DB_PASSWORD_FILE", write(text))).get(PASSWORD))
        .isEqualTo("#Zoë = \\1 $x");
  }

  @Test
  void aKeyThatTakesAPathIsGivenTheFileItself() {
    Settings settings =
        read(
            Map.of("MULTIVERSE_TLS_KEY_FILE", "key.pem", "MULTIVERSE_CREDENTIALS_FILE", "a.creds"));
    assertThat(List.of(settings.get(KEY), settings.get(CREDENTIALS)))
        .containsExactly("key.pem", "a.creds");
  }

  @Test
  void aMistakeIsNamedWithoutShowingTheSecret() throws IOException {
    Path utf16 = Files.writeString(folder.resolve("utf16"), "hunter2!", StandardCharsets.UTF_16);
    Map.of(
            Map.of("MULTIVERSE_DB_PASSWORD", "hunter2"), "must be long",
            Map.of("MULTIVERSE_VIEW_RANGE_FILE", write("hunter2")), "must be a whole number",
            Map.of("MULTIVERSE_TLS_KEY", "-----BEGIN KEY----- hunter2"), "must be the path",
            Map.of("MULTIVERSE_DB_PASSWORD_FILE", "hunter2"), "does not exist",
            Map.of("MULTIVERSE_DB_PASSWORD_FILE", write("\n")), "is empty",
            Map.of("MULTIVERSE_DB_PASSWORD_FILE", write("hunter2\nhunter2")), "one line",
            Map.of("MULTIVERSE_DB_PASSWORD_FILE", write("hunter2".repeat(10_000))), "at most 65536",
            Map.of("MULTIVERSE_DB_PASSWORD_FILE", utf16.toString()), "not UTF-8",
            Map.of("MULTIVERSE_DB_PASSWORD_FILE", folder.toString()), "cannot be read as a file",
            Map.of("MULTIVERSE_DB_PASSWORD", "hunter2!", "MULTIVERSE_DB_PASSWORD_FILE", "a"),
                "not both")
        .forEach(
            (variables, cause) ->
                assertThatThrownBy(() -> read(variables).check(ALL, key -> false))
                    .isInstanceOf(SettingException.class)
                    .hasMessageContainingAll(variables.keySet().toArray(String[]::new))
                    .hasMessageContaining(cause)
                    .hasMessageNotContaining("hunter2"));
  }

  @Test
  void aMisspeltVariableIsNamedWithTheNearest() {
    Map<String, String> variables =
        Map.of(
            "MULTIVERSE_DB_PASWORD_FILE",
            "a",
            "MULTIVERSE_VIEWRANGE",
            "2",
            "multiverse_tls_key",
            "b",
            "MULTIVERSE_TLS_KEY",
            "c",
            "PATH",
            "/bin");
    assertThat(new Environment(variables, ALL).warnings())
        .containsExactly(
            "unknown variable MULTIVERSE_DB_PASWORD_FILE; the nearest is MULTIVERSE_DB_PASSWORD_FILE",
            "unknown variable MULTIVERSE_VIEWRANGE; the nearest is MULTIVERSE_VIEW_RANGE",
            "unknown variable multiverse_tls_key; the nearest is MULTIVERSE_TLS_KEY");
  }

  @Test
  void aLaterVariableReplacesAnEarlierOneOfEitherForm() {
    assertThat(
            new Environment(
                    Map.of("MULTIVERSE_DB_PASSWORD_FILE", "secret", "MULTIVERSE_X", "1"), ALL)
                .over(Map.of("MULTIVERSE_DB_PASSWORD", "old", "MULTIVERSE_VIEW_RANGE", "3")))
        .isEqualTo(
            Map.of(
                "MULTIVERSE_DB_PASSWORD_FILE",
                Path.of("secret").toAbsolutePath().toString(),
                "MULTIVERSE_VIEW_RANGE",
                "3"));
  }

  private static Settings read(Map<String, String> variables) {
    return new Environment(variables, ALL)
        .layOver(Settings.DEFAULTS.with(RANGE.key(), "5", "a file"));
  }

  private String write(String text) throws IOException {
    return Files.writeString(Files.createTempFile(folder, "secret", ""), text).toString();
  }
}
