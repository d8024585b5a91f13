package multiverse.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
  private static final Setting<Boolean> ON = Setting.flag("multiverse.on", false);
  private static final Setting<String> NAME = Setting.text("multiverse.name", "");
  private static final Setting<Long> WAIT_MS = Setting.secondsAsMs("multiverse.wait", 1, 0, 10);

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "multiverse.on=true\nmultiverse.name=Zoë 龙\nmultiverse.wait=2.5\n",
        "\uFEFFmultiverse.on=TRUE  \r\n\r\nmultiverse.name = Zoë 龙\t\r\nmultiverse.wait=2.50",
        "# comment\r  Multiverse.On: True\rmultiverse.name Zoë 龙\rmultiverse.wait : 2.5\r"
      })
  void filesAsUsersSaveThemMeanTheSame(String text) throws IOException {
    Settings settings = load(text.getBytes(StandardCharsets.UTF_8));
    assertThat(List.of(settings.get(ON), settings.get(NAME), settings.get(WAIT_MS)))
        .isEqualTo(List.of(true, "Zoë 龙", 2500L));
  }

  @ParameterizedTest
  @ValueSource(strings = {"11", "NaN", "2,5", "2 s"})
  void aBadValueNamesTheFileTheKeyAndWhatIsAllowed(String value) throws IOException {
    Settings settings = load(("multiverse.wait=" + value).getBytes(StandardCharsets.UTF_8));
    assertThatThrownBy(() -> settings.get(WAIT_MS))
        .hasMessageContainingAll(
            "a.properties", "multiverse.wait", value, "from 0 to 10 (seconds)");
  }

  @Test
  void anotherEncodingIsNamedAsTheCause() {
    assertThatThrownBy(() -> load("multiverse.name=Zoë".getBytes(StandardCharsets.UTF_16)))
        .hasMessageContaining("not UTF-8");
  }

  @Test
  void anUnknownKeyIsAnsweredWithTheNearest() {
    Settings settings =
        Settings.DEFAULTS.with("multiverse.nmae", "x", "-P").with("log4j.x", "y", "-P");
    assertThat(settings.check(List.of(ON, NAME, WAIT_MS), key -> key.startsWith("log4j.")))
        .containsExactly("-P: unknown key multiverse.nmae; the nearest is multiverse.name");
  }

  private Settings load(byte[] bytes) throws IOException {
    return Settings.DEFAULTS.withFile(Files.write(folder.resolve("a.properties"), bytes));
  }
}
