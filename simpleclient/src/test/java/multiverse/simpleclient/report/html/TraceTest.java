package multiverse.simpleclient.report.html;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TraceTest {
  private static final long ORIGIN_NANOS = -5_000_000;

  private final Trace trace = new Trace(100);

  @Test
  void actionsThatOverlapGetRowsOfTheirOwn() throws IOException {
    trace.startAt(ORIGIN_NANOS);
    act(7, "say", 20, 40, "\"quoted\"\n🐺");
    act(7, "walk", 10, 30, null);
    act(7, "logout", 30, 50, null);
    act(2, "login", 0, 10, null);
    act(0, "trade", 5, 6, null);

    assertThat(slices())
        .containsExactly(
            "2 scopes: trade 5+1",
            "3 bot 2: login 0+10",
            "4 bot 7: walk 10+20",
            "5 bot 7: say (failed) 20+20 \"quoted\"\n🐺",
            "4 bot 7: logout 30+20");
  }

  @Test
  void aLongRunKeepsItsLatestActions() throws IOException {
    Trace small = new Trace(3);
    for (int i = 1; i <= 5; i++) {
      small.onAction(1, "step" + i, i, i, null);
    }
    StringWriter out = new StringWriter();
    small.writeTo(out);

    assertThat(small.dropped()).isEqualTo(2);
    assertThat(out.toString()).contains("step3", "step5").doesNotContain("step2");
  }

  private void act(int bot, String name, long fromMicros, long toMicros, String error) {
    trace.onAction(
        bot, name, ORIGIN_NANOS + fromMicros * 1000, ORIGIN_NANOS + toMicros * 1000, error);
  }

  private List<String> slices() throws IOException {
    StringWriter out = new StringWriter();
    trace.writeTo(out);
    Map<JsonElement, String> threads = new HashMap<>();
    List<String> slices = new ArrayList<>();
    for (JsonElement element :
        JsonParser.parseString(out.toString()).getAsJsonObject().getAsJsonArray("traceEvents")) {
      JsonObject event = element.getAsJsonObject();
      JsonObject args = event.getAsJsonObject("args");
      if (event.get("ph").getAsString().equals("M")) {
        threads.put(event.get("tid"), args.get("name").getAsString());
      } else {
        slices.add(
            "%s %s: %s %s+%s%s"
                .formatted(
                    event.get("tid"),
                    threads.get(event.get("tid")),
                    event.get("name").getAsString(),
                    event.get("ts"),
                    event.get("dur"),
                    args == null ? "" : " " + args.get("error").getAsString()));
      }
    }
    return slices;
  }
}
