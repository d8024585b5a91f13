package multiverse.roles.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import multiverse.cluster.membership.MemberIds;
import multiverse.cluster.messages.Member;
import org.junit.jupiter.api.Test;

class TransferRoundTest {
  /** The homes of those whom the first of these proxies asks in one round. */
  private static List<String> asked(int... players) {
    List<Member> proxies =
        IntStream.range(0, players.length)
            .mapToObj(
                i ->
                    Member.newBuilder()
                        .setName("proxy_" + i)
                        .setId("proxy_" + i)
                        .setPlayers(players[i])
                        .setFreePlaces(10_000)
                        .build())
            .toList();
    return TransferRound.among(proxies, "proxy_0").stream()
        .flatMap(round -> LongStream.range(0, players[0]).filter(round::tryTake).boxed())
        .map(oid -> MemberIds.pick(proxies, oid).getName())
        .toList();
  }

  @Test
  void nobodyIsAskedOnceAnyTwoSharesAreWithinATenth() {
    assertThat(asked(1050, 950)).hasSize(20);
    assertThat(asked(1030, 970)).isEmpty();
  }

  @Test
  void thePaceGrowsWithTheProxyAndNobodyGoesToAFullerOne() {
    assertThat(asked(10_000, 12_000, 0)).hasSize(100).containsOnly("proxy_2");
  }
}
