package multiverse.tests.project;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import multiverse.app.process.ProcessSettings;
import multiverse.settings.Setting;
import multiverse.tests.harness.ScratchWorld;
import org.junit.jupiter.api.Test;

/** The manual and the shipped file give every key with its default, and no key that is gone. */
class ConfigurationDocsTest {
  private static final Map<String, String> DEFAULTS =
      ProcessSettings.ALL.stream().collect(Collectors.toMap(Setting::key, Setting::defaultText));

  private static Map<String, String> listedIn(String file, String line) throws IOException {
    return Pattern.compile(line, Pattern.MULTILINE)
        .matcher(Files.readString(ScratchWorld.HOME.resolve(file)))
        .results()
        .collect(
            Collectors.toMap(
                match -> match.group(1), match -> match.group(2).strip().replace("`", "")));
  }

  @Test
  void theManualIsInStep() throws IOException {
    assertThat(listedIn("docs/configuration.md", "^\\| `(multiverse\\.\\w+)` \\|([^|]*)\\|"))
        .containsExactlyInAnyOrderEntriesOf(DEFAULTS);
  }

  @Test
  void theShippedFileIsInStep() throws IOException {
    assertThat(
            listedIn("config/common/multiverse.properties", "^#?(multiverse\\.\\w+)=(.*)$")
                .keySet())
        .containsExactlyInAnyOrderElementsOf(DEFAULTS.keySet());
    assertThat(DEFAULTS)
        .containsAllEntriesOf(
            listedIn("config/common/multiverse.properties", "^#(multiverse\\.\\w+)=(.*)$"));
  }
}
