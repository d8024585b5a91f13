package multiverse.tests.roles.login;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import multiverse.simpleclient.bot.Account;
import multiverse.simpleclient.bot.Bot;
import multiverse.simpleclient.bot.BotGroup;
import multiverse.simpleclient.bot.BotOptions;
import multiverse.simpleclient.bot.BotState;
import multiverse.simpleclient.bot.Master;
import multiverse.simpleclient.transport.WebSocketTransport;
import multiverse.tests.harness.Needs;
import multiverse.tests.harness.Ports;
import multiverse.tests.harness.Run;
import multiverse.tests.harness.ScratchWorld;
import org.junit.jupiter.api.Test;

/** A cluster with default limits, to which a second login is added. */
class TwoLoginsTest {
  private static final int PLAYERS = Needs.size(10, 500);

  @Test
  void aCrowdFromOneAddressAllGetInAndOutliveALogin() throws IOException {
    Needs.program("nats-server");
    try (ScratchWorld world = new ScratchWorld().set("worldmgrport", Ports.freeRun(2))) {
      String[] add = {"account", "add", "player{n}", "--count", "" + PLAYERS};
      assertThat(world.typing("secret {n}\n").multiverse(add).succeeds())
          .contains("Created " + PLAYERS + " accounts");
      world.start("--cluster").multiverse("login").succeeds();

      try (BotGroup group = new BotGroup(new BotOptions(world.loginAddress()))) {
        List<Bot> bots = IntStream.rangeClosed(1, PLAYERS).mapToObj(n -> bot(group, n)).toList();
        bots.stream().map(Bot::login).toList().forEach(CompletableFuture::join);
        assertThat(world.sum("plugin=Proxy", "CurrentUsers", "proxy_1")).isEqualTo(PLAYERS);
        for (String login : List.of("login", "login_2")) {
          assertThat(world.sum("plugin=Login", "TicketCount", login))
              .as(login)
              .isGreaterThan(PLAYERS / 3);
        }
        assertThat(world.get("login", "/metrics")).contains("master_token");

        world.multiverse("account", "ban", "PLAYER2", "--reason", "@ spam").succeeds();
        Run.eventually(() -> assertThat(bots.get(1).state()).isEqualTo(BotState.FAILED));
        assertThat(bots.get(1).cause()).contains("the account is banned: @ spam");

        BotOptions asThePage =
            new BotOptions(new InetSocketAddress("127.0.0.1", world.port("webport")))
                .transport(new WebSocketTransport());
        bots.get(2).logout().join();
        try (BotGroup page = new BotGroup(asThePage)) {
          bot(page, 3).login().join();
        }

        world.signal("login", "KILL");
        for (Bot bot : bots.subList(3, 7)) {
          bot.dropLink().join();
          bot.resume().join();
        }
      }

      InetSocketAddress second = new InetSocketAddress("127.0.0.1", world.port("worldmgrport") + 1);
      Master either =
          new Master(List.of(world.loginAddress(), second), "", Master.at(second).loginAddress());
      try (BotGroup group = new BotGroup(new BotOptions(world.loginAddress()).master(either))) {
        List.of(bot(group, 8).login(), bot(group, 9).login()).forEach(CompletableFuture::join);
      }
    }
  }

  private static Bot bot(BotGroup group, int number) {
    return group.bot(Account.of("player" + number, "secret " + number));
  }
}
