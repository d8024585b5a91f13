package multiverse.simulation.storm;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.protobuf.MessageLite;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import multiverse.cluster.messages.Report;
import multiverse.cluster.messages.Reports;
import multiverse.game.chat.BlockedTable;
import multiverse.game.chat.Mute;
import multiverse.game.chat.MuteTable;
import multiverse.protocol.BlockedList;
import multiverse.protocol.Chat;
import multiverse.protocol.Line;
import multiverse.protocol.LoginResponse;
import multiverse.protocol.SocialEvent;
import multiverse.protocol.SocialRequest;
import multiverse.protocol.Whisper;
import multiverse.simulation.harness.SimClient;
import multiverse.simulation.harness.SimWorld;

/**
 * Has players talk, block and be muted. Whatever is heard must have passed the hook of chat.py, and
 * must come from a speaker who was neither muted nor blocked.
 */
final class ChatCheck {
  /** A proxy that stalls judges a line by its clock when it wakes. */
  private static final long LONGEST_STALL_MS = 13_000;

  /** {@code link} counts the speaker's connections. */
  private record Said(SimClient speaker, int link, boolean muted) {}

  private record Voice(SimClient speaker, int link) {}

  private final SimWorld world;
  private final List<SimClient> clients;
  private final List<Said> said = new ArrayList<>();
  private final Multiset<String> deeds = HashMultiset.create();
  private boolean hookWasForgotten;
  private boolean checksOrder = true;

  ChatCheck(SimWorld world, List<SimClient> clients) {
    this.world = world;
    this.clients = clients;
  }

  void say(SimClient client) {
    if (world.random.nextInt(40) == 0) {
      mute(client);
    }
    client.say(nextLine(client));
  }

  /** Needs a social role. */
  void socialize(SimClient client) {
    String other = clients.get(world.random.nextInt(clients.size())).name;
    SocialRequest.Builder request = SocialRequest.newBuilder();
    switch (world.random.nextInt(12)) {
      case 0 -> request.setBlock(other);
      case 1, 2 -> request.setUnblock(other);
      case 3, 4 -> request.setJoinRoom("hall");
      case 5, 6, 7 -> request.setRoomSay(nextLine(client));
      default -> request.setWhisper(Whisper.newBuilder().setTo(other).setText(nextLine(client)));
    }
    client.send(request.build());
  }

  /**
   * A proxy that is told of no hook lets lines past it, though few seeds have one said just then.
   */
  void hear(MessageLite message) {
    if (message instanceof Reports reports) {
      for (Report report : reports.getReportsList()) {
        hookWasForgotten |=
            report.getStatus().hasScriptState()
                && !report.getStatus().getScriptState().getHasChatHook()
                && clients.stream().anyMatch(client -> client.oid() == report.getOid());
      }
    }
  }

  /** Lines that take their ways through two social roles may pass each other. */
  void allowForSeveralSocialRoles() {
    checksOrder = false;
  }

  /** Returns how often each case came about. */
  Multiset<String> checkEnd() {
    assertThat(hookWasForgotten).as("a proxy was told that there is no hook").isFalse();
    for (SimClient client : clients) {
      BlockedList blocked = BlockedList.getDefaultInstance();
      Map<Voice, NavigableSet<Integer>> inRooms = new HashMap<>();
      for (MessageLite message : client.received) {
        if (message instanceof LoginResponse) {
          blocked = BlockedList.getDefaultInstance();
        } else if (message instanceof Chat chat && chat.getChannel() == 1 && !chat.getScripted()) {
          checkHeard(chat.getSender(), "say", chat.getText(), blocked);
        } else if (message instanceof SocialEvent event) {
          blocked = event.hasBlocked() ? event.getBlocked() : blocked;
          deeds.add("block", event.getBlocked().getEntriesCount());
          for (Line line : event.getLines().getLinesList()) {
            String channel = line.getChannel().name().toLowerCase(Locale.ROOT);
            int number = checkHeard(line.getSender(), channel, line.getText(), blocked);
            if (checksOrder && line.getChannel() == Line.Channel.ROOM) {
              checkOrder(number, inRooms);
            }
          }
        }
      }
      if (client.isPlaying()) {
        assertThat(blocked)
            .as("%s's blocks", client.name)
            .isEqualTo(BlockedTable.read(world.store.db(), client.oid()));
      }
    }
    deeds.add("muted", (int) said.stream().filter(Said::muted).count());
    return deeds;
  }

  /** Returns the line's number. */
  private int checkHeard(long sender, String channel, String text, BlockedList blocked) {
    int number = Integer.parseInt(text.substring(text.indexOf(' ') + 1));
    assertThat(number % 3).as("a declined line was heard: %s", text).isNotZero();
    assertThat(text)
        .as("a line as its hook left it")
        .isEqualTo(number % 3 == 1 ? channel + " " + number : "" + number);
    assertThat(said.get(number).speaker.oid()).as("the speaker of %s", text).isEqualTo(sender);
    assertThat(said.get(number).muted).as("a muted player was heard: %s", text).isFalse();
    assertThat(blocked.getEntriesList())
        .as("a blocked player was heard: %s", text)
        .noneMatch(entry -> entry.getOid() == sender);
    deeds.add("heard " + channel);
    return number;
  }

  /** When a stream is opened again, lines may come a second time. */
  private void checkOrder(int number, Map<Voice, NavigableSet<Integer>> heard) {
    Said line = said.get(number);
    NavigableSet<Integer> earlier =
        heard.computeIfAbsent(new Voice(line.speaker, line.link), unused -> new TreeSet<>());
    if (earlier.add(number)) {
      assertThat(earlier.higher(number)).as("a line that overtook %d", number).isNull();
    }
  }

  /** Without a console, so the proxies must find it for themselves. */
  private void mute(SimClient client) {
    long nowMs = world.time.nowMs();
    if (!MuteTable.of(world.store.db(), client.accountId).holdsAt(nowMs)) {
      MuteTable.set(
          world.store.db(),
          client.accountId,
          new Mute(nowMs + 2 * LONGEST_STALL_MS, "at " + said.size()));
    }
  }

  private String nextLine(SimClient client) {
    Mute mute = MuteTable.of(world.store.db(), client.accountId);
    int link = 0;
    boolean told = false;
    for (MessageLite message : client.received) {
      link += message instanceof LoginResponse ? 1 : 0;
      told =
          !(message instanceof LoginResponse)
              && (told
                  || (message instanceof Chat chat
                      && chat.getText().endsWith(": " + mute.reason())));
    }
    said.add(new Said(client, link, told && mute.holdsAt(world.time.nowMs() + LONGEST_STALL_MS)));
    return String.valueOf(said.size() - 1);
  }
}
