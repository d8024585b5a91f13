package multiverse.ops.console;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import multiverse.cluster.admin.AdminCommandTarget;
import multiverse.cluster.messages.AdminReply;
import multiverse.cluster.messages.AdminReply.Clients;
import multiverse.cluster.messages.AdminReply.Flow;

/** Lays out the answers to {@code stats}, {@code who} and {@code balance}. */
final class TextTables {
  private static final String PLAYER_ROW = "%8s  %-9s %-13s %-15s %8s %15s %9s  %s";
  private static final String FLOW_ROW = "%-9s %10s %12s %12s %12s %9s";
  private static final String SHARE_ROW = "%-12s %8s %9s  %s";

  private TextTables() {}

  /** The name comes last, since it may hold spaces and wide letters. */
  static String players(List<AdminReply.Player> players, int total) {
    List<String> lines = new ArrayList<>();
    players.stream()
        .sorted(Comparator.comparing(AdminReply.Player::getName, String.CASE_INSENSITIVE_ORDER))
        .limit(AdminCommandTarget.MAX_PLAYERS)
        .forEach(player -> lines.add(row(player)));
    int shown = lines.size();
    if (shown > 0) {
      lines.add(
          0,
          format(
              PLAYER_ROW,
              "OID",
              "proxy",
              "transport",
              "address",
              "instance",
              "x, z",
              "online",
              "name"));
    }
    lines.add(
        count(total, "player")
            + (shown < total ? ", of whom " + shown + " are shown: try who PART-OF-A-NAME" : ""));
    return String.join("\n", lines);
  }

  static String stats(List<AdminReply> before, List<AdminReply> after) {
    Map<String, Integer> byTransport = new TreeMap<>();
    Map<String, Double> slowestMs = new TreeMap<>();
    for (AdminReply process : after) {
      slowestMs.putAll(process.getSlowestTickMsByRoleMap());
      for (Clients shard : process.getClientsList()) {
        shard.getByTransportMap().forEach((name, n) -> byTransport.merge(name, n, Integer::sum));
      }
    }
    int clients = byTransport.values().stream().mapToInt(n -> n).sum();
    return String.join(
        "\n",
        count(clients, "client")
            + (clients == 0 ? "" : ": ")
            + byTransport.entrySet().stream()
                .map(entry -> entry.getValue() + " " + entry.getKey())
                .collect(Collectors.joining(", ")),
        format(FLOW_ROW, "a second", "packets", "bytes", "payload", "overhead", "share"),
        row("sent", before, after, Clients::getSent),
        row("received", before, after, Clients::getReceived),
        "slowest tick: "
            + slowestMs.entrySet().stream()
                .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
                .map(entry -> format("%.1f ms in %s", entry.getValue(), entry.getKey()))
                .collect(Collectors.joining(", ")));
  }

  static String shares(List<AdminReply.Share> shares) {
    List<String> lines = new ArrayList<>();
    lines.add(format(SHARE_ROW, "manager", "players", "instances", "territory"));
    for (AdminReply.Share share : shares) {
      lines.add(
          format(
              SHARE_ROW,
              share.getManager(),
              share.getPlayers(),
              share.getInstances(),
              share.getTerritory()));
    }
    lines.add(
        shares.stream().anyMatch(AdminReply.Share::getPaused)
            ? "Balancing is paused"
            : "Borders and instances follow the load");
    return String.join("\n", lines);
  }

  static String elapsed(long durationMs) {
    Duration time = Duration.ofMillis(durationMs);
    return format("%d:%02d:%02d", time.toHours(), time.toMinutesPart(), time.toSecondsPart());
  }

  static String count(int number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  private static String row(AdminReply.Player player) {
    return format(
        PLAYER_ROW,
        player.getOid(),
        player.getProxy(),
        player.getTransport(),
        player.getAddress(),
        player.getInstance(),
        Math.round(player.getX()) + ", " + Math.round(player.getZ()),
        elapsed(player.getOnlineMs()),
        player.getName());
  }

  private static String row(
      String title, List<AdminReply> before, List<AdminReply> after, Function<Clients, Flow> way) {
    long packets = perSecond(before, after, shard -> way.apply(shard).getPackets());
    long payload = perSecond(before, after, shard -> way.apply(shard).getPayloadBytes());
    long overhead = perSecond(before, after, shard -> way.apply(shard).getOverheadBytes());
    long share = Math.round(100.0 * overhead / Math.max(1, payload + overhead));
    return format(FLOW_ROW, title, packets, payload + overhead, payload, overhead, share + "%");
  }

  /** Each process is timed by its own clock, and one that answered only once is left out. */
  private static long perSecond(
      List<AdminReply> before, List<AdminReply> after, ToLongFunction<Clients> total) {
    double rate = 0;
    for (AdminReply last : after) {
      for (AdminReply first : before) {
        if (first.getProcess().equals(last.getProcess())) {
          long growth =
              last.getClientsList().stream().mapToLong(total).sum()
                  - first.getClientsList().stream().mapToLong(total).sum();
          rate += 1000.0 * Math.max(0, growth) / Math.max(1, last.getTimeMs() - first.getTimeMs());
        }
      }
    }
    return Math.round(rate);
  }

  private static String format(String layout, Object... values) {
    return String.format(Locale.ROOT, layout, values);
  }
}
