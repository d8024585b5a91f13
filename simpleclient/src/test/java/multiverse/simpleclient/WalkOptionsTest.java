package multiverse.simpleclient;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import multiverse.geometry.Point;
import multiverse.protocol.WorldMap;
import multiverse.simpleclient.bot.map.MapIndex;
import multiverse.simpleclient.walk.Gait;
import multiverse.terrain.Ground;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WalkOptionsTest {
  private final List<String> notices = new ArrayList<>();

  @Test
  void millimetresBecomeMetresAndLaterOptionsWin() {
    WalkOptions options =
        new WalkOptions(
            "--player_speed 1 --position (1,2,3)  --position (63505, 0, -300303) --player_speed 3500 --max_idle_time 600",
            notices::add);

    assertThat(options.gait).isEqualTo(new Gait(3.5, 5_000, 600));
    assertThat(options.home(new MapIndex(WorldMap.getDefaultInstance(), Ground.NONE)))
        .contains(new Point(63.505, 0, -300.303));
    assertThat(notices).isEmpty();
  }

  @Test
  void anOptionWithoutMeaningGetsANotice() {
    assertThat(new WalkOptions("--rotate_speed 90 --zero_y", notices::add).zeroY).isTrue();
    assertThat(notices).singleElement().asString().contains("--rotate_speed");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--sqare_side 5 | no option --sqare_side", "--square_side | needs a value",
            "--player_speed NaN | takes numbers",
        "--max_idle_time -1 | from 0 to", "--position (1,2) | (x,y,z)",
            "--polygon 0,0,1,1 | three or more"
      })
  void badOptionsAreNamed(String text, String cause) {
    assertThatThrownBy(() -> new WalkOptions(text, notices::add))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(cause);
  }
}
