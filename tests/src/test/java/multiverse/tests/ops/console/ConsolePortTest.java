package multiverse.tests.ops.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.net.InetAddress;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import multiverse.cluster.messages.AdminCommand;
import multiverse.cluster.messages.AdminReply;
import multiverse.ops.console.Console;
import multiverse.settings.Settings;
import multiverse.tests.harness.Attributes;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;

/** What the console makes of the bytes that it is sent. */
class ConsolePortTest {
  private final EmbeddedConsole open = new EmbeddedConsole("");
  private final EmbeddedConsole locked = new EmbeddedConsole("sésame");

  @Test
  void linesMayEndInAnyWayAndBeCorrectedAsTheyAreTyped() {
    EmbeddedChannel channel = open.connect();
    for (byte next : "\ufeffsay a\nSAY b\r\n/say c\r\0\r\n  say d😀\bé  \r".getBytes(UTF_8)) {
      open.type(channel, new byte[] {next});
    }
    assertThat(open.executed).extracting(AdminCommand::getSay).containsExactly("a", "b", "c", "dé");
  }

  @Test
  void telnetsOptionsAreDeclined() {
    EmbeddedChannel channel = open.connect();
    open.type(channel, "");
    assertThat(open.type(channel, HexFormat.of().parseHex("fffd03fffb18fffa1f000a0050fff0")))
        .asHexString()
        .isEqualTo("FFFC03FFFE18");
    assertThat(open.type(channel, "help save\r\n")).startsWith("save ");
  }

  @Test
  void mistakesAreNamedAndOrderNothing() {
    EmbeddedChannel channel = open.connect();
    Map.of(
            "dance",
            "no command dance",
            "kick",
            "needs a player's name or OID",
            "say",
            "needs something to say",
            "say " + "x".repeat(1001),
            "at most 1000 characters",
            "loglevel loud",
            "trace, debug, info, warn, error",
            "loglevel info proxy_9",
            "one of these processes: world",
            "drain",
            "one of these processes: world",
            "save now",
            "takes nothing")
        .forEach(
            (line, cause) ->
                assertThat(open.type(channel, line + "\n")).contains("error: ", cause));
    assertThat(open.type(channel, "say --help\n")).contains("tell every client");
    assertThat(open.executed).isEmpty();
  }

  @Test
  void aPlayersNameCannotSteerTheTerminal() {
    open.answer =
        AdminReply.newBuilder()
            .addCounts(1)
            .addPlayers(AdminReply.Player.newBuilder().setName("a\u001b[2J\u202eb"))
            .build();
    assertThat(open.type(open.connect(), "who\n")).contains(" a?[2J?b\r\n1 player\r\n");
  }

  @Test
  void aKickReachesThePlayerMeantOrNobody() {
    assertThat(kick("60", "60=7", "Bystander=60"))
        .contains("ambiguous", "60 (OID 7) and Bystander (OID 60)", "oid:");
    assertThat(kick("Ann -- x", "Ann=1", "Ann -- x=2")).contains("ambiguous");
    assertThat(open.executed).noneMatch(AdminCommand::hasKick);

    assertThat(kick("60", "60=7")).contains("Kicked 60 (OID 7)");
    kick("60 -- why", "Bystander=60");
    kick("oid:60 -- a -- b", "Bystander=60");
    kick("ann -- x -- spam", "Ann -- x=2");
    kick("Ann -- x", "Ann=1");
    assertThat(open.executed)
        .filteredOn(AdminCommand::hasKick)
        .extracting(command -> command.getKick().getOid() + " " + command.getKick().getReason())
        .containsExactly("7 ", "60 why", "60 a -- b", "2 spam", "1 x");
    assertThat(open.executed)
        .filteredOn(AdminCommand::hasFind)
        .extracting(
            command -> command.getFind().getNamesList() + " " + command.getFind().getOidsList())
        .contains("[60] [60]", "[Ann, Ann -- x] []", "[] [60]");
  }

  /** Each player who is found is given as NAME=OID. */
  private String kick(String operands, String... found) {
    AdminReply.Builder answer = AdminReply.newBuilder().addCounts(found.length);
    for (String player : found) {
      answer
          .addPlayersBuilder()
          .setName(StringUtils.substringBefore(player, "="))
          .setOid(Long.parseLong(StringUtils.substringAfter(player, "=")));
    }
    open.answer = answer.build();
    return open.type(open.connect(), "kick " + operands + "\n");
  }

  @Test
  void nothingRunsBeforeThePassword() {
    EmbeddedChannel guesser = locked.connect();
    assertThat(locked.type(guesser, "save\nsésame\nsave\n"))
        .isEqualTo("Password: error: wrong password\r\n");
    assertThat(guesser.isOpen()).isFalse();
    assertThat(locked.executed).isEmpty();
    assertThat(locked.type(locked.connect(), "sésame\r\nsave\r\n")).contains("Saved 0 characters");
    assertThat(Attributes.counts(locked.console, "RefusalsByReason"))
        .isEqualTo(Map.of("not_trusted", 1L));
  }

  @Test
  void offLoopbackItNeedsAPassword() {
    assertThatThrownBy(
            () ->
                new Console(
                    Settings.DEFAULTS, InetAddress.getByAddress(new byte[4]), null, "", null))
        .hasMessageContaining("set multiverse.console_password");
  }

  @Test
  void aWebPageCannotPostCommands() {
    assertThat(open.type(open.connect(), "POST / HTTP/1.1\r\nHost: localhost\r\n\r\nsave\r\n"))
        .contains("not for HTTP");
    assertThat(open.executed).isEmpty();
  }

  @Test
  void eachLimitHasARefusalAndACounter() {
    assertThat(open.type(open.connect(), "x".repeat(5000))).contains("at most 4096 bytes");
    assertThat(open.type(open.connect(), "stats\n".repeat(1100))).contains("more than 1000");
    Stream.generate(open::connect).limit(16).forEach(session -> open.run(0));
    assertThat(open.type(open.connect(), "")).contains("limit of 16 sessions");
    assertThat(Attributes.counts(open.console, "RefusalsByReason"))
        .isEqualTo(Map.of("bad_frame", 1L, "too_fast", 1L, "unavailable", 1L));
  }

  @Test
  void guessersAndTheSilentHoldAFewPlacesForAWhile() {
    List<EmbeddedChannel> strangers = Stream.generate(locked::connect).limit(4).toList();
    strangers.get(0).writeInbound(Unpooled.copiedBuffer("guess\n", UTF_8));
    assertThat(locked.type(locked.connect(), "")).contains("limit of 4 logins in progress");
    locked.run(30_000);
    assertThat(locked.type(strangers.get(1), "")).contains("no password came in time");
    assertThat(locked.type(locked.connect(), "sésame\n")).contains("help lists the commands");
    assertThat(Attributes.counts(locked.console, "RefusalsByReason"))
        .isEqualTo(Map.of("not_trusted", 1L, "unavailable", 1L, "handshake_timeout", 3L));
  }
}
