package multiverse.overview;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import multiverse.messages.Member;
import multiverse.protocol.Overview;

/** The latest that each running role has said of itself. */
final class Heartbeats {
  /** Beats also come between the regular ones, too close together to take a rate from. */
  private static final long MIN_RATE_WINDOW_MS = 800;

  private record Rate(long sinceMs, long messagesThen, double perS) {}

  private record Heard(Member member, long atMs, Rate rate) {}

  private final long leaseMs;
  private final Map<String, Heard> byName = new TreeMap<>();

  Heartbeats(long leaseMs) {
    this.leaseMs = leaseMs;
  }

  void hear(Member member, long nowMs) {
    Heard before = byName.get(member.getName());
    Rate rate = new Rate(nowMs, member.getMessages(), 0);
    if (before != null && before.member().getId().equals(member.getId())) {
      long windowMs = nowMs - before.rate().sinceMs();
      rate =
          windowMs < MIN_RATE_WINDOW_MS
              ? before.rate()
              : new Rate(
                  nowMs,
                  member.getMessages(),
                  1000.0 * (member.getMessages() - before.rate().messagesThen()) / windowMs);
    }
    byName.put(member.getName(), new Heard(member, nowMs, rate));
  }

  List<Overview.Member> running(long nowMs) {
    byName
        .values()
        .removeIf(
            heard ->
                nowMs - heard.atMs() > leaseMs
                    || heard.member().getPhase() == Member.Phase.STOPPED);
    return byName.values().stream().map(Heartbeats::describe).toList();
  }

  private static Overview.Member describe(Heard heard) {
    Member member = heard.member();
    return Overview.Member.newBuilder()
        .setName(member.getName())
        .setRole(member.getKind().name().toLowerCase(Locale.ROOT))
        .setPhase(member.getPhase().name().toLowerCase(Locale.ROOT))
        .setHost(member.getEndpoint().getHost())
        .setWebPort(member.getEndpoint().getWebPort())
        .setPlayers(member.getPlayers())
        .setMobs(member.getMobs())
        .setMessagesPerS(heard.rate().perS())
        .setTickMs(member.getTickMs())
        .setFlushIntervalMs(member.getFlushIntervalMs())
        .build();
  }
}
