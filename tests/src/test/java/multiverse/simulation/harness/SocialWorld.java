package multiverse.simulation.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.MessageLite;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import multiverse.protocol.Availability;
import multiverse.protocol.BlockedList;
import multiverse.protocol.Friend;
import multiverse.protocol.FriendPresence;
import multiverse.protocol.Goods;
import multiverse.protocol.Line;
import multiverse.protocol.LoginResponse;
import multiverse.protocol.MatchInfo;
import multiverse.protocol.MatchResult;
import multiverse.protocol.MatchState;
import multiverse.protocol.PartyMember;
import multiverse.protocol.PartyState;
import multiverse.protocol.RoomUpdate;
import multiverse.protocol.SocialEvent;
import multiverse.protocol.SocialReply;
import multiverse.protocol.SocialRequest;
import multiverse.settings.Settings;
import multiverse.simpleclient.social.RoomView;

/** A simulated cluster with two social roles, and its players' side of the social protocol. */
public final class SocialWorld implements AutoCloseable {
  public static final String SCRIPT =
      ScriptedWorld.SPAWN
          + """
          world.item("medal")
          arena = world.instance_template("arena")
          arena.marker("spawn", (0, 7))
          arena.marker("team 2", (40, 0))
          world.match_mode("duel", size=2, teams=2, instance="arena", duration=300,
                           reward={"coins": 5}, winner_reward={"coins": 20, "medal": 1})
          world.match_mode("Doubles", size=4, teams=2, instance="arena", duration=8,
                           reward={"coins": 3})

          @world.on_command("win")
          def win(player, text):
              match = yield world.match()
              yield world.end_match(winner=int(text) if text else player)
              yield "%s of %d" % (match["mode"], len(match["teams"]))

          world.on_command("collapse")(lambda player, text: world.destroy_instance(player.instance))
          """;

  /** A client, with what the events of its present connection add up to. */
  public final class Player {
    public final SimClient client;
    final List<Line> lines = new ArrayList<>();
    public final Map<Long, MatchResult> results = new TreeMap<>();
    private final RoomView room = new RoomView();
    private final Map<Long, Friend> friends = new LinkedHashMap<>();
    private final Map<Integer, SocialReply> replies = new HashMap<>();
    private PartyState party = PartyState.getDefaultInstance();
    private MatchState match = MatchState.getDefaultInstance();
    private BlockedList blocked = BlockedList.getDefaultInstance();
    private int read;
    private int lastId;

    private Player(SimClient client) {
      this.client = client;
    }

    public String name() {
      return client.name;
    }

    /** Returns its id. */
    public int send(SocialRequest.Builder request) {
      client.send(request.setId(++lastId).build());
      return lastId;
    }

    public SocialReply reply(int id) {
      sim.runUntil(() -> catchUp().replies.containsKey(id));
      return replies.get(id);
    }

    public SocialReply ask(SocialRequest.Builder request) {
      SocialReply reply = reply(send(request));
      assertThat(reply.getError()).as("the answer to %s", request.getBodyCase()).isEmpty();
      return reply;
    }

    public String refused(SocialRequest.Builder request) {
      return reply(send(request)).getError();
    }

    public PartyState party() {
      return catchUp().party;
    }

    public List<String> roster() {
      return party().getMembersList().stream().map(PartyMember::getName).toList();
    }

    public MatchState match() {
      return catchUp().match;
    }

    public Map<String, Availability> room() {
      return catchUp().room.entries().values().stream()
          .collect(Collectors.toMap(RoomUpdate.Entry::getName, RoomUpdate.Entry::getAvailability));
    }

    /** Each as its name, bond and availability. */
    public List<String> friends() {
      return catchUp().friends.values().stream()
          .map(each -> each.getName() + " " + each.getBond() + " " + each.getAvailability())
          .toList();
    }

    public List<String> blocked() {
      return catchUp().blocked.getEntriesList().stream().map(BlockedList.Entry::getName).toList();
    }

    public List<String> heard() {
      return catchUp().lines.stream()
          .map(line -> line.getChannel() + " " + line.getText())
          .toList();
    }

    public MatchInfo awaitPlaying() {
      sim.runUntil(() -> match().getPhase() == MatchState.Phase.PLAYING);
      return match.getMatch();
    }

    public MatchResult awaitResult(long id) {
      sim.runUntil(() -> catchUp().results.containsKey(id));
      return results.get(id);
    }

    public Goods goods() {
      return ask(request().setReadInventory(true)).getInventory().getGoods();
    }

    Player catchUp() {
      for (; read < client.received.size(); read++) {
        MessageLite message = client.received.get(read);
        if (message instanceof LoginResponse) {
          room.clear();
          blocked = BlockedList.getDefaultInstance();
          friends.clear();
          party = PartyState.getDefaultInstance();
          match = MatchState.getDefaultInstance();
        } else if (message instanceof SocialReply reply) {
          replies.put(reply.getId(), reply);
        } else if (message instanceof SocialEvent event) {
          apply(event);
        }
      }
      return this;
    }

    private void apply(SocialEvent event) {
      switch (event.getBodyCase()) {
        case ROOM -> room.apply(event.getRoom());
        case LINES -> lines.addAll(event.getLines().getLinesList());
        case FRIENDS -> {
          friends.clear();
          event.getFriends().getFriendsList().forEach(each -> friends.put(each.getOid(), each));
        }
        case FRIEND_PRESENCE -> {
          FriendPresence news = event.getFriendPresence();
          Friend.Builder friend = friends.get(news.getOid()).toBuilder();
          friends.put(news.getOid(), friend.setAvailability(news.getAvailability()).build());
        }
        case BLOCKED -> blocked = event.getBlocked();
        case PARTY -> party = event.getParty();
        case MATCH -> match = event.getMatch();
        case RESULT -> results.put(event.getResult().getMatch().getId(), event.getResult());
        default -> {}
      }
    }
  }

  public final ScriptedWorld scripted;
  public final SimWorld sim;

  public SocialWorld(Path folder, Settings settings, long seed) {
    this(folder, SCRIPT, settings, seed);
  }

  public SocialWorld(Path folder, String script, Settings settings, long seed) {
    scripted = new ScriptedWorld(folder, script, settings, seed);
    sim = scripted.sim;
    sim.addSocial();
    sim.addSocial();
    sim.run(1000);
  }

  public static SocialRequest.Builder request() {
    return SocialRequest.newBuilder();
  }

  public List<Player> login(int count) {
    List<Player> players = Stream.generate(() -> new Player(sim.client())).limit(count).toList();
    players.forEach(player -> player.client.login());
    sim.runUntil(() -> players.stream().allMatch(player -> player.client.isPlaying()));
    settle();
    return players;
  }

  /** The first leads. */
  public void formParty(List<Player> members) {
    Player leader = members.get(0);
    for (Player follower : members.subList(1, members.size())) {
      leader.ask(request().setInvite(follower.name()));
      follower.ask(request().setAcceptInvitation(leader.name()));
    }
    settle();
  }

  /** Kills every social role, and starts two others. */
  public void replaceSocialRoles() {
    sim.socials.forEach(node -> node.process().kill());
    sim.addSocial();
    sim.addSocial();
  }

  public void settle() {
    sim.run(500);
  }

  public long rows(String table) {
    return sim.store.db().select("SELECT COUNT(*) FROM " + table).mapTo(Long.class).one();
  }

  @Override
  public void close() throws SQLException {
    assertThat(scripted.faults()).isEmpty();
    scripted.close();
  }
}
