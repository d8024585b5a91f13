package multiverse.simulation.storm;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import multiverse.cluster.messages.Census;
import multiverse.game.economy.Catalogue;
import multiverse.game.economy.InventoryTable;
import multiverse.game.tables.RowTable;
import multiverse.protocol.Datum;
import multiverse.protocol.DatumMap;
import multiverse.simulation.harness.SimClient;
import multiverse.simulation.harness.SimWorld;
import multiverse.store.Rows;
import org.jdbi.v3.core.Handle;

/** Plays the storm's stored.py, and checks that no gem, row or property is lost or doubled. */
final class StoredDataCheck {
  private final SimWorld world;
  private final List<SimClient> clients;
  private final Supplier<Stream<String>> told;
  private final Handle db;
  private int lastTag;

  /** {@code told} gives the replies and lines that all the clients have had. */
  StoredDataCheck(SimWorld world, List<SimClient> clients, Supplier<Stream<String>> told) {
    this.world = world;
    this.clients = clients;
    this.told = told;
    db = world.store.db();
  }

  void play(SimClient client) {
    int tag = ++lastTag;
    switch (world.random.nextInt(12)) {
      case 0 -> client.command("/drop " + tag);
      case 1, 2 -> grabTogether(client);
      case 3, 4 -> client.command("/stash " + tag);
      case 5 -> client.command("/fetch");
      case 6 -> client.command("/tally " + tag);
      case 7, 8 -> client.command("/sign " + tag);
      default -> {
        // Mostly those who have left, and who may log in again at any moment.
        List<SimClient> away = clients.stream().filter(other -> !other.wantsToPlay()).toList();
        client.command("/praise " + tag + " " + anyOf(away.isEmpty() ? clients : away).name);
      }
    }
  }

  /** What must hold in the database at every moment. */
  void checkStore() {
    assertThat(gems())
        .as("gems, for each loot to be given once and kept in one place")
        .doesNotHaveDuplicates()
        .hasSize((int) Rows.number(db, "SELECT COUNT(*) FROM ledger_changes WHERE kind = 'loot'"));
    for (long oid : characters()) {
      Map<String, Object> stored = world.store.propertiesOf(oid);
      assertThat(stored).as("what on_create set").containsKey("born");
      assertThat(integer(RowTable.get(db, "board", Long.toString(oid)).getMap(), "tallies"))
          .as("the row of %d, for each addition to be made once", oid)
          .isEqualTo(stored.getOrDefault("tallies", 0L));
    }
  }

  /** Returns how many bags there are. */
  int checkEnd(Map<Long, Census.Entry> truth) {
    List<Long> gems = gems();
    assertThat(tags("grabbed"))
        .as("each loot won once")
        .doesNotHaveDuplicates()
        .allMatch(gems::contains);
    assertThat(tags("fetched")).as("each row taken once").doesNotHaveDuplicates();
    bags()
        .forEach(
            (tag, oid) ->
                assertThat(truth.containsKey(oid) || gems.contains(tag))
                    .as("the loot %d is there, or was given", tag)
                    .isTrue());

    assertThat(RowTable.get(db, "board", "signatures").getList().getItemsList())
        .extracting(Datum::getInteger)
        .as("signatures, for each update to be made once")
        .doesNotHaveDuplicates()
        .containsAll(tags("signed"));
    List<Object> fans = new ArrayList<>();
    characters()
        .forEach(
            oid ->
                fans.addAll(
                    (List<?>) world.store.propertiesOf(oid).getOrDefault("fans", List.of())));
    assertThat(fans)
        .as("changes to characters who were offline")
        .doesNotHaveDuplicates()
        .containsAll(tags("praised"));
    return (int)
        truth.values().stream()
            .filter(entry -> entry.getAppearance().getTemplate().equals("bag"))
            .count();
  }

  /** Two players reach for one of the latest bags, which may have been taken already. */
  private void grabTogether(SimClient client) {
    List<Long> bags = List.copyOf(bags().values());
    if (!bags.isEmpty()) {
      long bag = anyOf(bags.subList(Math.max(0, bags.size() - 3), bags.size()));
      Stream.of(client, anyOf(clients))
          .filter(SimClient::isPlaying)
          .forEach(player -> player.command("/grab " + bag));
    }
  }

  /** The OIDs of those that were dropped, by their gems' tags. */
  private Map<Long, Long> bags() {
    Map<Long, Long> bags = new TreeMap<>();
    words("dropped").forEach(words -> bags.put(Long.valueOf(words[1]), Long.valueOf(words[2])));
    return bags;
  }

  /** The tags of those in inventories and in the stash. */
  private List<Long> gems() {
    return Stream.concat(
            characters().stream()
                .flatMap(
                    oid ->
                        InventoryTable.read(db, Catalogue.EMPTY, oid)
                            .getGoods()
                            .getUniqueItemsList()
                            .stream())
                .map(gem -> integer(gem.getProperties(), "tag")),
            RowTable.list(db, "stash", "", null, 1000).rows().stream()
                .map(row -> integer(row.value().getMap(), "tag")))
        .toList();
  }

  private List<Long> characters() {
    return Rows.numbers(db, "SELECT oid FROM characters");
  }

  private List<Long> tags(String deed) {
    return words(deed).map(words -> Long.valueOf(words[1])).toList();
  }

  private Stream<String[]> words(String deed) {
    return told.get().filter(line -> line.startsWith(deed + " ")).map(line -> line.split(" "));
  }

  private <T> T anyOf(List<T> choices) {
    return choices.get(world.random.nextInt(choices.size()));
  }

  private static long integer(DatumMap fields, String name) {
    return fields.getFieldsOrDefault(name, Datum.getDefaultInstance()).getInteger();
  }
}
