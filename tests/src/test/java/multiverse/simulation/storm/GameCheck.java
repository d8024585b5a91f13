package multiverse.simulation.storm;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import com.google.protobuf.MessageLite;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import multiverse.cluster.messages.Census;
import multiverse.cluster.messages.EntityState;
import multiverse.cluster.messages.Epoch;
import multiverse.cluster.messages.Epochs;
import multiverse.cluster.messages.RemoteAnswer;
import multiverse.cluster.messages.Report;
import multiverse.cluster.messages.Reports;
import multiverse.cluster.messages.Request;
import multiverse.cluster.messages.Requests;
import multiverse.cluster.messages.ScriptState;
import multiverse.cluster.messages.ScriptStates;
import multiverse.cluster.territory.TerritoryTable;
import multiverse.game.economy.Audit;
import multiverse.protocol.Appearance;
import multiverse.protocol.CommandReply;
import multiverse.protocol.Extension;
import multiverse.roles.mob.MobTable;
import multiverse.simulation.harness.SimClient;
import multiverse.simulation.harness.SimWorld;

/** Plays the storm's game, and checks that whatever a client was told has happened, once. */
final class GameCheck {
  private static final int POTIONS = 1000;

  /** An admit may be lost, so the owner is the one that has answered. */
  private record Owner(Epoch epoch, String manager) {}

  private final SimWorld world;
  private final List<SimClient> clients;
  private final Set<Long> banishing = new HashSet<>();

  /** Numbers that the counter may tell once more, as both copies of its state were lost. */
  private final Multiset<String> forgottenNumbers = HashMultiset.create();

  /** Imps whose owner and controller were both lost before the database heard of the despawn. */
  private final Set<Long> forgottenDespawns = new HashSet<>();

  private final Map<Long, Owner> owners = new HashMap<>();
  private final Map<Long, Long> sessions = new HashMap<>();
  private final StoredDataCheck storedData;
  private long counterOid;

  /** The highest that has been sent to the counter's controller. */
  private long highestNumber;

  private boolean toldEarly;

  GameCheck(SimWorld world, List<SimClient> clients) {
    this.world = world;
    this.clients = clients;
    storedData = new StoredDataCheck(world, clients, () -> lines(clients));
  }

  void play(SimClient client) {
    storedData.play(client);
    switch (world.random.nextInt(12)) {
      case 0, 1, 2 -> IntStream.range(0, 2).forEach(i -> client.command("/drink"));
      case 3 -> client.command("/bonus");
      case 4, 5, 6, 7 -> client.command("/ask counter");
      case 8, 9 -> client.command("/ask printer");
      case 10 -> client.command("/conjure");
      default ->
          told(clients, "conjured")
              .filter(banishing::add)
              .findFirst()
              .ifPresent(imp -> client.command("/banish " + imp));
    }
  }

  /** The counter's number is not stored: it is lost if its owner and its controller both change. */
  void hear(MessageLite message) {
    if (message instanceof Reports reports) {
      for (Report report : reports.getReportsList()) {
        if (report.hasStatus() || report.hasReleased()) {
          owners.merge(
              report.getOid(),
              new Owner(report.getEpoch(), reports.getManager()),
              (last, next) -> Epochs.compare(next.epoch, last.epoch) > 0 ? next : last);
        }
        if (report.getOid() == counterOid) {
          noteNumber(report.getStatus().getScriptState());
          noteNumber(report.getReleased().getScriptState());
          noteNumber(report.getClaimed().getState().getScriptState());
        }
      }
    } else if (message instanceof RemoteAnswer answer) {
      String text = answer.getOutcome().getAnswer().getText();
      toldEarly |=
          text.startsWith("number ") && Long.parseLong(text.split(" ", -1)[1]) > highestNumber;
    } else if (message instanceof Requests requests) {
      for (Request request : requests.getRequestsList()) {
        if (request.hasAdmit()) {
          onAdmitted(request.getAdmit());
        }
      }
    }
  }

  private void noteNumber(ScriptState state) {
    highestNumber = Math.max(highestNumber, ScriptStates.value(state, "number").getInteger());
  }

  /** What must hold in the database at every moment. */
  void checkStore() {
    storedData.checkStore();
    for (long oid : characters().keySet()) {
      Map<String, Object> stored = world.store.propertiesOf(oid);
      assertThat(world.store.held(oid, "coins", 0))
          .as("coins of %d, for each wage to be paid once: %s", oid, stored)
          .isEqualTo(10 * number(stored, "wages") + number(stored, "bonus"));
      assertThat(POTIONS - world.store.held(oid, "potion", POTIONS))
          .as("potions taken from %d, for every take to have its effect", oid)
          .isEqualTo(number(stored, "drunk"));
    }
  }

  /** Returns how many spawned entities there are. */
  int checkEnd(Map<Long, Census.Entry> truth) {
    checkStore();
    assertThat(Audit.of(world.store.db()).faults()).isEmpty();
    characters()
        .forEach(
            (oid, twins) -> {
              Map<String, Object> stored = world.store.propertiesOf(oid);
              assertToldOnce(twins, "wage", number(stored, "wages"));
              assertWageEventsCameOnce(oid, number(stored, "wages"));
              assertToldOnce(twins, "drunk", number(stored, "drunk"));
              assertThat(told(twins, "bonus"))
                  .as("bonus of %d", oid)
                  .allMatch(told -> number(stored, "bonus") == 1);
            });
    assertToldOnce(
        clients,
        "ticket",
        characters().keySet().stream().mapToLong(oid -> world.store.held(oid, "ticket", 0)).sum());
    assertThat(
            Multisets.difference(
                    told(clients, "number")
                        .map(String::valueOf)
                        .collect(ImmutableMultiset.toImmutableMultiset()),
                    forgottenNumbers)
                .entrySet())
        .as("a number was told twice")
        .allMatch(told -> told.getCount() == 1);
    // A number is told twice only if a crash falls into this gap, which few seeds bring about.
    assertThat(toldEarly).as("a number was told before it would survive a failover").isFalse();
    List<Long> imps =
        truth.values().stream()
            .map(Census.Entry::getAppearance)
            .filter(who -> who.getTemplate().equals("imp"))
            .map(Appearance::getOid)
            .toList();
    assertThat(told(clients, "conjured").filter(imp -> !banishing.contains(imp)))
        .as("spawned mobs")
        .allMatch(imps::contains);
    assertThat(told(clients, "banished").filter(imp -> !forgottenDespawns.contains(imp)))
        .as("despawned mobs")
        .noneMatch(imps::contains);
    world.managers.forEach(
        manager -> assertThat(manager.role().mbean().getHookOverrunCount()).isZero());
    return imps.size() + storedData.checkEnd(truth);
  }

  /** How often clients were told of each deed, to show that the checks had something to check. */
  Multiset<String> deeds() {
    return Stream.concat(
            lines(clients).map(line -> line.split(" ")[0]),
            clients.stream()
                .flatMap(client -> client.all(Extension.class).stream())
                .filter(event -> event.getType().equals("wage"))
                .map(event -> "event"))
        .collect(ImmutableMultiset.toImmutableMultiset());
  }

  private void onAdmitted(EntityState state) {
    long oid = state.getAppearance().getOid();
    if (state.getAppearance().getName().equals("counter")) {
      counterOid = oid;
    }
    long session = state.getEpoch().getSession();
    long lastSession = sessions.getOrDefault(oid, session);
    sessions.put(oid, Math.max(session, lastSession));
    Owner owner = owners.get(oid);
    if (session <= lastSession
        || owner == null
        || TerritoryTable.read(world.store.db()).getManagersList().contains(owner.manager)) {
      return;
    }
    if (oid == counterOid) {
      long kept = ScriptStates.value(state.getScriptState(), "number").getInteger();
      LongStream.rangeClosed(kept + 1, highestNumber)
          .mapToObj(String::valueOf)
          .forEach(forgottenNumbers::add);
    } else if (banishing.contains(oid) && !isStoredAsEnded(oid)) {
      forgottenDespawns.add(oid);
    }
  }

  private boolean isStoredAsEnded(long oid) {
    return MobTable.readAfter(world.store.db(), 0, 10_000).rows().stream()
        .anyMatch(row -> row.oid() == oid && row.session() == MobTable.ENDED);
  }

  private void assertToldOnce(List<SimClient> hearers, String deed, long stored) {
    assertThat(told(hearers, deed))
        .as("each %s told once, and none beyond the %d stored", deed, stored)
        .doesNotHaveDuplicates()
        .allMatch(told -> told <= stored);
  }

  private void assertWageEventsCameOnce(long oid, long stored) {
    for (SimClient client : clients) {
      assertThat(client.all(Extension.class))
          .filteredOn(event -> event.getSubject() == oid && event.getType().equals("wage"))
          .extracting(event -> event.getFieldsOrThrow("number").getInteger())
          .as("events of %d at %d, none beyond the %d stored", oid, client.oid(), stored)
          .doesNotHaveDuplicates()
          .allMatch(number -> number <= stored);
    }
  }

  private Map<Long, List<SimClient>> characters() {
    return clients.stream()
        .filter(client -> client.oid() != 0)
        .collect(Collectors.groupingBy(SimClient::oid));
  }

  private static long number(Map<String, Object> properties, String name) {
    return (Long) properties.getOrDefault(name, 0L);
  }

  private static Stream<Long> told(List<SimClient> hearers, String deed) {
    return lines(hearers)
        .filter(line -> line.startsWith(deed + " "))
        .map(line -> Long.valueOf(line.substring(deed.length() + 1)));
  }

  private static Stream<String> lines(List<SimClient> hearers) {
    return hearers.stream()
        .flatMap(
            client ->
                Stream.concat(
                    client.heard().stream(),
                    client.all(CommandReply.class).stream()
                        .filter(CommandReply::getOk)
                        .map(CommandReply::getText)));
  }
}
