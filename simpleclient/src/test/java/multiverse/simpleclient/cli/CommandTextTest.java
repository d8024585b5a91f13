package multiverse.simpleclient.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommandTextTest {
  @Test
  void aShellCouldRunItAgain() {
    assertThat(
            CommandText.of(
                "run.sh", List.of("20", "--threshold", "say.p99_ms<250", "it's", "@flags", "")))
        .isEqualTo("run.sh 20 --threshold 'say.p99_ms<250' 'it'\\''s' @flags ''");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--bus=nats://bots:hunter2@bus:4222",
        "nats://hunter2@bus",
        "tls://a:b@one,tls://a:hunter2@two",
        "nats://bots:hun@ter2,hunter2@bus",
        "bots:hunter2@bus:4222",
        "--set=shop_password=hunter2",
        "API_KEY=hunter2",
        "--otlp=https://traces/v1?token=hunter2"
      })
  void secretsAreLeftOut(String argument) {
    assertThat(CommandText.of("run.sh", List.of(argument)))
        .doesNotContain("hunter2")
        .contains("...");
  }
}
