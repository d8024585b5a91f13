package multiverse.app.process;

import com.google.common.cache.CacheBuilder;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import multiverse.cluster.messages.Member;
import multiverse.cluster.messages.Topics;
import multiverse.platform.bus.Bus;

/** Listens to the roles' heartbeats, without being a member. Any thread may read it. */
public final class MemberView {
  /** Long enough to hear everyone's heartbeat. */
  public static final Duration CALL_TIME = Duration.ofMillis(1500);

  private final Map<String, Member> heard =
      CacheBuilder.newBuilder()
          .expireAfterWrite(Duration.ofSeconds(4))
          .<String, Member>build()
          .asMap();

  public MemberView(Bus bus) {
    bus.subscribe(
        Topics.MEMBERS,
        member -> {
          if (member.getPhase() == Member.Phase.STOPPED) {
            heard.remove(member.getName());
          } else {
            heard.put(member.getName(), member);
          }
        });
  }

  /** Those heard lately, by name. */
  public Map<String, Member> members() {
    return new TreeMap<>(heard);
  }

  /** A member's players or territory, for a person to read. */
  public static String describe(Member member) {
    return switch (member.getKind()) {
      case PROXY -> member.getPlayers() + " players on port " + member.getEndpoint().getPort();
      case WORLD_MANAGER -> "territory: " + member.getTerritory();
      case MOB -> member.getMobs() + " mobs";
      case SOCIAL -> "serving " + member.getPlayers() + " players";
      default -> "taking logins";
    };
  }
}
