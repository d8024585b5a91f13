package multiverse.game.accounts;

import com.google.common.base.Splitter;
import com.google.common.net.HostAndPort;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import multiverse.protocol.WorldAccess;

/** The worlds that a master serves, and where their logins are. Ids ignore letter case. */
public record WorldList(Map<String, List<WorldAccess.Login>> logins) {
  static final String FORM =
      "WORLD=HOST:PORT or WORLD=HOST:PORT/WEBPORT; several, joined by commas";

  private static final Pattern ENTRY =
      Pattern.compile("(?<world>[^=]+?)\\s*=\\s*(?<address>[^\\s/=]+:\\d+)(/(?<web>\\d{1,5}))?");

  public static WorldList of(String world, List<WorldAccess.Login> logins) {
    Map<String, List<WorldAccess.Login>> worlds = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    worlds.put(world, logins);
    return new WorldList(worlds);
  }

  /** A world that is named twice has two logins. */
  static WorldList parse(String text) {
    Map<String, List<WorldAccess.Login>> worlds = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (String entry : Splitter.on(',').trimResults().omitEmptyStrings().split(text)) {
      Matcher parts = ENTRY.matcher(entry);
      if (!parts.matches()) {
        throw new IllegalArgumentException();
      }
      HostAndPort address = HostAndPort.fromString(parts.group("address"));
      int webPort = parts.group("web") == null ? 0 : Integer.parseInt(parts.group("web"));
      if (!address.hasPort() || webPort > 65_535) {
        throw new IllegalArgumentException();
      }
      worlds
          .computeIfAbsent(parts.group("world"), world -> new ArrayList<>())
          .add(
              WorldAccess.Login.newBuilder()
                  .setHost(address.getHost())
                  .setPort(address.getPort())
                  .setWebPort(webPort)
                  .build());
    }
    return new WorldList(worlds);
  }
}
