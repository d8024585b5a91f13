package multiverse.tests.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.List;

/** A run that has no mismatch proves little if it has excused whatever it found. */
public final class Excuses {
  private static final double STALL_MS = 400;

  private Excuses() {}

  /** Late bots may be a cause too, but only if the run measured such a stall. */
  public static void assertOnly(JsonObject summary, String... causes) {
    List<String> allowed = new ArrayList<>(List.of(causes));
    JsonElement lagMs = summary.get("lag_max_ms");
    if (!lagMs.isJsonNull() && lagMs.getAsDouble() >= STALL_MS) {
      allowed.add("late_bots");
    }
    JsonObject byCause = summary.getAsJsonObject("excused_by_cause");
    assertThat(summary.get("excused").getAsLong())
        .as("excused, by cause: %s", byCause)
        .isEqualTo(
            allowed.stream()
                .filter(byCause::has)
                .mapToLong(cause -> byCause.get(cause).getAsLong())
                .sum());
  }
}
