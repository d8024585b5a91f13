package multiverse.tests.project.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import multiverse.tests.harness.ScratchWorld;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BreaksTest {
  @Test
  void everyDeliberateBreakHasItsUpgradeStep() throws IOException {
    assertThat(Breaks.read(ScratchWorld.HOME).withoutUpgradeStep())
        .as("breaks that CHANGELOG.md does not name in an entry with \"To upgrade\"")
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "flag bots --seed, --seed",
    "setting multiverse.lease, multiverse.lease",
    "frame 101 PING, PING",
    "field multiverse.Ticket.secret 2 BYTES, Ticket.secret",
    "answer Ticket.oid, oid",
    "jmx ProxyMXBean.getPeakUsers, PeakUsers",
    "java multiverse.simpleclient.shop.Shopper.<init> ()V, Shopper(bot)"
  })
  void aBreakNeedsItsNameAndAStepInOneEntry(String line, String name) {
    String gone = "- `" + name + "` is gone.\n";
    assertThat(new Breaks(List.of(line), gone + "  To\n  upgrade, do this.").withoutUpgradeStep())
        .isEmpty();
    for (String changelog : List.of("", gone, gone + "- `other` is gone. To upgrade, do this.")) {
      assertThat(new Breaks(List.of(line), changelog).withoutUpgradeStep()).containsExactly(line);
    }
  }
}
