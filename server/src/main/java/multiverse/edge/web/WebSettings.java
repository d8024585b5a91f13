package multiverse.edge.web;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import multiverse.settings.Setting;

/** The keys that the web port reads. */
public final class WebSettings {
  public static final Setting<List<String>> HOSTS =
      list(
          "multiverse.web_hosts",
          "host names or addresses with no port, separated by commas",
          "[\\w.-]+|\\[[\\da-f:]+]");
  public static final Setting<List<String>> ORIGINS =
      list(
          "multiverse.web_origins",
          "origins such as https://game.example:8443, separated by commas",
          "https?://[^/\\s]+");
  public static final Setting<String> MASTER_URL =
      new Setting<>(
          "multiverse.master_url",
          "",
          "ws://HOST:PORT or wss://HOST:PORT",
          text -> {
            String url = text.replaceFirst("/$", "");
            if (!url.matches("|wss?://[\\w.:\\[\\]-]+")) {
              throw new IllegalArgumentException();
            }
            return url;
          });

  private WebSettings() {}

  private static Setting<List<String>> list(String key, String allowed, String itemPattern) {
    return new Setting<>(
        key,
        "",
        allowed,
        text -> {
          List<String> items =
              Splitter.on(',')
                  .trimResults()
                  .omitEmptyStrings()
                  .splitToList(text.toLowerCase(Locale.ROOT));
          if (!items.stream().allMatch(Pattern.compile(itemPattern).asMatchPredicate())) {
            throw new IllegalArgumentException();
          }
          return items;
        });
  }
}
