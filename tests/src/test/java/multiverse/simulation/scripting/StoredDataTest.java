package multiverse.simulation.scripting;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import multiverse.game.characters.SessionTable;
import multiverse.game.economy.Audit;
import multiverse.game.economy.Catalogue;
import multiverse.game.economy.InventoryTable;
import multiverse.protocol.CommandReply;
import multiverse.protocol.Goods;
import multiverse.protocol.Refusal;
import multiverse.simulation.harness.ScriptedWorld;
import multiverse.simulation.harness.SimClient;
import multiverse.tests.harness.ScratchWorld;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Unique items, loot, tables and characters, starting from the examples of docs/stored-data.md. */
class StoredDataTest {
  /** Yields an expression's request, so that a test needs no hook for each. */
  private static final String DO =
      """
      @world.on_command("do")
      def do(player, text):
          yield repr((yield eval(text, globals(), {"player": player})))
      """;

  @TempDir Path folder;
  private ScriptedWorld world;
  private SimClient ann;

  /** On the other world manager. */
  private SimClient bob;

  private void start(String more) throws IOException {
    String guide = Files.readString(ScratchWorld.HOME.resolve("docs/stored-data.md"));
    world =
        new ScriptedWorld(
            folder,
            String.join("", StringUtils.substringsBetween(guide, "```python\n", "```"))
                + DO
                + more);
    ann = world.login();
    bob = world.login();
    world.moveTo(ann, 8, 0);
    world.moveTo(bob, -8, 0);
    assertThat(world.ownerOf(ann.oid())).isNotSameAs(world.ownerOf(bob.oid()));
  }

  @AfterEach
  void auditAndClose() throws SQLException {
    try (ScriptedWorld closing = world) {
      assertThat(Audit.of(closing.sim.store.db()).faults()).isEmpty();
    }
  }

  @Test
  void aCopyKeepsItsIdAndIsNeverInTwoPlaces() throws IOException {
    start("");
    world.run(ann, "/forge");
    long id = held(ann).getUniqueItems(0).getId();
    world.run(ann, "/forge");
    world.run(ann, "/sharpen");
    assertThat(held(ann).getUniqueItems(0).getId()).isEqualTo(id);
    assertThat(world.declined(bob, "/do player.grant({'sword': {'id': %d}})".formatted(id)))
        .contains("Someone holds");
    assertThat(
            world.declined(
                ann, "/do player.take({'sword': {'id': %d, 'damage': 7}})".formatted(id)))
        .contains("have changed");
    assertThat(world.declined(bob, "/do player.take({'sword': [%d]})".formatted(id)))
        .isEqualTo("You have no sword with the id " + id);

    world.run(ann, "/wield");
    assertThat(bob.propertiesOf(ann.oid()).get("weapon"))
        .isEqualTo(Map.of("id", id, "damage", 8L, "maker", ann.name));
    world.run(ann, "/wield");
    assertThat(held(ann).getUniqueItemsList()).singleElement().matches(copy -> copy.getId() == id);

    assertThat(world.run(bob, "/do player.grant({'sword': 100}, key='kit')")).isEqualTo("True");
    assertThat(world.run(bob, "/do player.grant({'sword': 100}, key='kit')")).isEqualTo("False");
    for (int i = 0; i < 4; i++) {
      world.run(bob, "/do player.grant({'sword': 100})");
    }
    assertThat(world.declined(bob, "/forge")).contains("no room for more than 500 unique items");
    assertThat(Audit.of(world.sim.store.db()).total("sword", Audit.HELD)).isEqualTo(501);
    assertThat(world.faults()).isEmpty();
    assertEachIsAFault(
        "player.grant({'sword': 101})",
        "player.grant({'sword': {'tale': 'x' * 500}})",
        "player.grant({'potion': {}})",
        "player.take('sword')",
        "player.take({'sword': {'damage': 8}})",
        "player.grant({'sword': {'id': 'a'}})");
    for (String line :
        List.of(
            "world.item('axe', unique=True, price=1)",
            "world.item('axe', unique=True); world.starting_inventory(items='axe')",
            "world.item('axe', unique=True); world.starting_inventory(items={'axe': {'id': 1}})")) {
      assertThat(world.reload(ScriptedWorld.SPAWN + line).text()).contains("unique item");
    }
  }

  @Test
  void exactlyOnePlayerGetsLoot() throws IOException {
    start("world.object('chest', at=(8, 2), properties={'loot': {'potion': 1}})\n");
    world.run(ann, "/dig");
    long bag = world.withTemplate("bag").get(0).getAppearance().getOid();
    assertThat(world.declined(bob, "/do player.pick_up(%d)".formatted(bag)))
        .isEqualTo("That is out of reach");
    assertThat(world.declined(bob, "/do player.pick_up(%d, 50)".formatted(ann.oid())))
        .contains("nothing to pick up");
    assertThat(atOnce(3, "/do player.pick_up(%d, within=50)".formatted(bag)))
        .filteredOn(CommandReply::getOk)
        .hasSize(1);
    assertThat(world.withTemplate("bag")).isEmpty();
    assertThat(held(ann).getUniqueItemsCount() + held(bob).getUniqueItemsCount()).isEqualTo(1);

    world.run(
        ann,
        "/do world.spawn('bag', properties={'loot': {'coins': 5}},"
            + " visible_to=[player]).say('Mine')");
    long hidden = world.withTemplate("bag").get(0).getAppearance().getOid();
    assertThat(world.declined(bob, "/do player.pick_up(%d, 50)".formatted(hidden)))
        .contains("nothing to pick up");
    assertThat(world.run(ann, "/loot")).isEqualTo("You found 5 coins");
    String openChest =
        "/do player.pick_up(%d)"
            .formatted(world.withTemplate("chest").get(0).getAppearance().getOid());
    world.run(ann, openChest);
    world.declined(ann, openChest);
    world.restart(ann, bob);
    ann = world.login(ann.twin());
    world.run(ann, openChest);
    assertThat(held(ann).getItemsMap()).containsEntry("potion", 2L);
    assertThat(world.faults()).isEmpty();
  }

  @Test
  void aMobWhoseLootIsNoneCannotBePickedUp() throws IOException {
    start("world.template('rat', properties={'loot': {'coins': 1}})\n");
    world.run(ann, "/do world.spawn('rat', properties={'loot': None}).say('Squeak')");
    long rat = world.withTemplate("rat").get(0).getAppearance().getOid();
    assertThat(world.declined(ann, "/do player.pick_up(%d)".formatted(rat)))
        .contains("nothing to pick up");
    assertThat(world.withTemplate("rat")).hasSize(1);
  }

  @Test
  void replaceAndSearchCompareNumbersAsPythonDoes() throws IOException {
    start("");
    world.run(ann, "/do scores.put('a', {'gold': 2.0, 'kills': [1]})");
    assertThat(world.run(ann, "/do scores.replace('a', {'gold': 2.5, 'kills': [1]}, 0)"))
        .isEqualTo("False");
    assertThat(world.run(ann, "/do scores.replace('a', {'gold': 2, 'kills': [1.0]}, 1e30)"))
        .isEqualTo("True");
    assertThat(world.run(ann, "/do scores.replace('a', 2e30, 0)")).isEqualTo("False");

    world.run(bob, "/do player.exchange(grant={'coins': 1}, set={'hp': 0.0})");
    assertThat(world.run(ann, "/do world.search(properties={'hp': 0.5})")).isEqualTo("[]");
    assertThat(world.run(ann, "/do world.search(properties={'hp': 0})"))
        .contains(Long.toString(bob.oid()));
  }

  @Test
  void aGeneratorIsNoAnswerToACommand() throws IOException {
    start(
        """
        def pay(player):
            yield player.take(coins=10)
        @world.on_command("return")
        def hand_on(player, text):
            return pay(player)
        """);
    assertEachIsAFault("pay(player)");
    world.run(ann, "/return");
    assertThat(held(ann).getCoins()).isEqualTo(90);
  }

  @Test
  void theExamplesDeclineANameThatCannotBeAKey() throws IOException {
    start("");
    for (String command : List.of("/join", "/found", "/send", "/praise")) {
      world.declined(ann, command);
      world.declined(ann, command + " " + "x".repeat(201));
    }
    assertThat(world.faults()).isEmpty();
  }

  @Test
  void lootThatDoesNotFitStaysAndLootThatComesBackIsEmpty() throws IOException {
    start("");
    world.run(ann, "/do player.grant(coins=10**12 - 100)");
    world.run(ann, "/dig");
    assertThat(world.declined(ann, "/loot")).contains("no room");
    world.run(ann, "/do player.take(coins=5)");

    // The bag's owner and its controller die after the grant, and before the despawn is stored.
    long bag = world.withTemplate("bag").get(0).getAppearance().getOid();
    var owner = world.ownerOf(bag);
    ann.command("/loot");
    while (held(ann).getUniqueItemsCount() == 0) {
      world.sim.run(1);
    }
    owner.process().kill();
    world.sim.mobRoles.forEach(node -> node.process().kill());
    world.sim.addMobRole();
    world.sim.run(20_000);
    assertThat(world.withTemplate("bag")).hasSize(1);
    assertThat(world.declined(bob, "/do player.pick_up(%d, 50)".formatted(bag)))
        .contains("nothing to pick up");
    world.sim.run(1000);
    assertThat(world.withTemplate("bag")).isEmpty();
    assertThat(held(bob).getUniqueItemsList()).isEmpty();
  }

  @Test
  void tablesAreSharedAndLoseNoUpdate() throws IOException {
    start(
        """
        def broken(row):
            return 1 / 0
        @world.on_command("catch")
        def catch(player, text):
            try:
                yield scores.update("a", broken)
            except ZeroDivisionError:
                yield "caught"
        @world.on_command("forget")
        def forget(player, text):
            scores.update("a", lambda row: 1)
        """);
    world.run(bob, "/score");
    world.run(ann, "/score");
    assertThat(world.run(bob, "/score")).isEqualTo(bob.name + " 20, " + ann.name + " 10");
    world.run(ann, "/found Reds");
    assertThat(world.declined(bob, "/found reds")).isEqualTo("That name is taken");
    world.run(ann, "/found Blues");
    assertThat(world.declined(ann, "/found Greens")).contains("fewer than 50 coins");
    assertThat(world.declined(bob, "/join Greens")).isEqualTo("There is no such guild");
    assertThat(world.run(bob, "/join reds")).isEqualTo("The guild has 2 members");
    assertThat(held(bob).getCoins()).isEqualTo(100);

    assertThat(atOnce(25, "/do scores.update(7, lambda count: (count or 0) + 1)"))
        .extracting(CommandReply::getText)
        .doesNotHaveDuplicates()
        .contains("1", "50");
    world.sim.store.lostAnswerRate = 0.3;
    atOnce(25, "/do scores.add('all', kills=1, gold=0.5)");
    world.sim.store.lostAnswerRate = 0;
    assertThat(world.run(ann, "/do scores.top()")).isEqualTo("[(u'7', 50)]");
    assertThat(world.run(ann, "/do scores.get('all')")).contains("u'kills': 50", "u'gold': 25.0");
    assertThat(world.declined(ann, "/do scores.add(7, kills=1)")).contains("not a dict");
    assertThat(world.run(ann, "/do (scores.delete(7), scores.get(7, 'none'))[1]"))
        .isEqualTo("'none'");
    assertThat(world.run(ann, "/do (scores.put(u'\\xe9', [1]), scores.rows(after='z'))[1]"))
        .isEqualTo("[(u'\\xe9', [1])]");
    assertThat(world.run(ann, "/catch")).isEqualTo("caught");
    assertThat(world.faults()).isEmpty();

    world.run(ann, "/forget");
    assertThat(world.faults()).containsOnlyKeys("on_command /forget");
    assertEachIsAFault(
        "scores.put('', 1)",
        "scores.put('k' * 201, 1)",
        "scores.put('a', 'x' * 17000)",
        "scores.add('a', b='c')",
        "scores.put('a', dict((str(i), i) for i in range(65)))",
        "scores.rows(limit=1001)",
        "scores.update('a', broken)",
        "scores.update('a', lambda row: player)",
        "world.table('a/b')");
  }

  @Test
  void updatesWhosePlayersHaveLeftHoldNobodyUp() throws IOException {
    start("");
    world.moveTo(bob, 9, 0);
    world.sim.store.maxDelayMs = 100;
    String count = "/do scores.update(7, lambda count: (count or 0) + 1)";
    IntStream.range(0, 300).forEach(i -> bob.command(count));
    world.logout(bob);
    long startMs = world.sim.time.nowMs();
    world.sim.store.maxDelayMs = 2;
    assertThat(Long.valueOf(ann.ask(count).getText())).isLessThan(200);
    assertThat(world.sim.time.nowMs() - startMs).isLessThan(1000);
  }

  @Test
  void mailAndPropertiesReachThoseWhoAreOffline() throws IOException {
    start("");
    world.run(ann, "/praise " + bob.name);
    assertThat(bob.properties()).containsEntry("fame", 1L);
    world.logout(bob);
    world.run(ann, "/send " + bob.name);
    world.run(ann, "/praise " + StringUtils.upperCase(bob.name));
    assertThat(world.declined(ann, "/praise nobody")).isEqualTo("Nobody has that name");
    // Its last world manager still remembers the older properties.
    world.login(bob);
    assertThat(bob.properties()).containsEntry("fame", 2L);
    assertThat(bob.heard()).containsExactly(ann.name + " has sent you a gift");
    assertThat(List.of(held(ann).getCoins(), held(bob).getCoins())).containsExactly(90L, 110L);
    assertThat(world.run(ann, "/do mail.rows()")).isEqualTo("[]");

    for (boolean online : List.of(true, false)) {
      long before = fame(bob);
      if (!online) {
        world.logout(bob);
      }
      long praised =
          atOnce(5, "/praise " + bob.name, ann).stream().filter(CommandReply::getOk).count();
      world.sim.run(5000);
      assertThat(fame(bob) - before).as("online: %s", online).isEqualTo(praised).isBetween(1L, 4L);
    }
    assertThat(world.faults()).isEmpty();
  }

  @Test
  void anUpdateGivesWayToALoginAndWaitsForALostSessionToEnd() throws IOException {
    start(
        """
        @world.on_command("slowly")
        def slowly(player, text):
            other = yield world.character(text)
            for i in range(900):
                yield scores.get("wait")
            yield other.update(fame=99)
        """);
    world.logout(bob);
    world.sim.store.maxDelayMs = 10;
    int slow = ann.command("/slowly " + bob.name);
    world.sim.run(300);
    world.login(bob);
    assertThat(replies(ann, Set.of(slow)).get(0).getText()).isEqualTo(bob.name + " has logged in");

    world.restart(ann, bob);
    ann = world.login(ann.twin());
    assertThat(world.declined(ann, "/praise " + bob.name)).endsWith("try again later");
    world.sim.run(3 * SessionTable.RENEWAL_MS + 15_000);
    world.run(ann, "/praise " + bob.name);
    assertThat(world.login(bob.twin()).properties()).containsEntry("fame", 1L);
  }

  @Test
  void onCreateSetsTheFirstPropertiesOrRefuses() throws IOException {
    start(
        """
        @world.on_create
        def slip(character, chosen):
            if "slip" in chosen:
                eval(chosen["slip"])
        """);
    assertThat(ann.properties()).isEqualTo(Map.of("class", "warrior", "hp", 120L));
    SimClient mage = world.sim.client();
    assertThat(refusalOf(mage, Map.of("class", "bard"))).isEqualTo("Choose a warrior or a mage");
    assertThat(world.faults()).isEmpty();
    for (String slip :
        List.of(
            "character.update(mood=1)",
            "character.update(hp='x' * 17000)",
            "character.oid",
            "scores.get(1)")) {
      assertThat(refusalOf(mage, Map.of("slip", slip))).contains("script failed");
    }
    assertThat(world.faults()).isEqualTo(Map.of("on_create", 4L));

    world.sim.managers.get(0).process().kill();
    mage.chosen.clear();
    mage.chosen.put("class", "mage");
    world.login(mage);
    world.sim.run(10_000);
    assertThat(mage.properties()).isEqualTo(Map.of("class", "mage", "hp", 70L));
  }

  private String refusalOf(SimClient client, Map<String, String> chosen) {
    client.chosen.clear();
    client.chosen.putAll(chosen);
    client.login();
    world.sim.runUntil(() -> !client.wantsToPlay());
    return client.last(Refusal.class).getText();
  }

  private void assertEachIsAFault(String... requests) {
    for (String request : requests) {
      assertThat(world.declined(ann, "/do " + request)).as(request).contains("script failed");
    }
  }

  private List<CommandReply> atOnce(int times, String command) {
    return atOnce(times, command, ann, bob);
  }

  private List<CommandReply> atOnce(int times, String command, SimClient... clients) {
    List<Set<Integer>> ids = new ArrayList<>();
    for (SimClient client : clients) {
      ids.add(
          IntStream.range(0, times)
              .mapToObj(i -> client.command(command))
              .collect(Collectors.toSet()));
    }
    List<CommandReply> replies = new ArrayList<>();
    for (int i = 0; i < clients.length; i++) {
      replies.addAll(replies(clients[i], ids.get(i)));
    }
    world.sim.run(500);
    return replies;
  }

  private List<CommandReply> replies(SimClient client, Set<Integer> ids) {
    Supplier<List<CommandReply>> arrived =
        () ->
            client.all(CommandReply.class).stream()
                .filter(reply -> ids.contains(reply.getId()))
                .toList();
    world.sim.runUntil(() -> arrived.get().size() == ids.size());
    return arrived.get();
  }

  private long fame(SimClient client) {
    world.sim.run(5000);
    return (Long) world.sim.store.propertiesOf(client.oid()).get("fame");
  }

  private Goods held(SimClient client) {
    Catalogue catalogue = new Catalogue(Map.of(), Goods.newBuilder().setCoins(100).build());
    return InventoryTable.read(world.sim.store.db(), catalogue, client.oid()).getGoods();
  }
}
