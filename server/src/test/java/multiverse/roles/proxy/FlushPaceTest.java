package multiverse.roles.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FlushPaceTest {
  @ParameterizedTest
  @CsvSource({
    "100, 0.75, 17",
    "100, 100, 17",
    "1500, 0.75, 75",
    "1500, 1.7, 150",
    "1500, 100, 150",
    "9000, 100, 175"
  })
  void theIntervalFollowsWhatClientsSendButAFloodOnlyDoublesIt(
      int users, double messagesPerClientS, double intervalMs) {
    FlushPace pace = new FlushPace(() -> users, () -> 0, 0);
    for (int i = 0; i < 30; i++) {
      pace.noteMessages(messagesPerClientS);
    }
    assertThat(pace.intervalMs()).isCloseTo(intervalMs, within(0.5));
  }
}
