package multiverse.world;

import com.google.common.collect.Sets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import multiverse.ledger.Catalogue;
import multiverse.ledger.InventoryTable;
import multiverse.ledger.Ledger;
import multiverse.messages.Dossier;
import multiverse.messages.LedgerChange;
import multiverse.places.Places;
import multiverse.protocol.Datum;
import multiverse.protocol.Goods;
import multiverse.rules.Declined;
import multiverse.runtime.RoleContext;

/**
 * Takes hooks' requests to the ledger, so that they need no social role. A change is noted in the
 * dossier of the hook's entity, and the entity's saves make it. So it is fenced as they are, and if
 * this world manager dies, the next owner finishes it.
 */
final class Treasurer {
  /** Of one entity. They travel in its dossier. */
  private static final int MAX_OPEN_CHANGES = 1000;

  private static final int MAX_OPEN_BYTES = 96 * 1024;

  private final RoleContext context;
  private final Places places;
  private final Population population;
  private final PropertyKeeper properties;
  private final Saver saver;

  Treasurer(
      RoleContext context,
      Places places,
      Population population,
      PropertyKeeper properties,
      Saver saver) {
    this.context = context;
    this.places = places;
    this.population = population;
    this.properties = properties;
    this.saver = saver;
  }

  /** True while its properties depend on the ledger's answer, so that no hook may read them. */
  static boolean awaitsProperties(Entity entity) {
    return entity.dossier.getLedgerChangesCount() > 0
        && entity.dossier.getLedgerChangesList().stream()
            .anyMatch(change -> change.getSetCount() > 0);
  }

  CompletableFuture<Goods> read(long oid) {
    Catalogue catalogue = places.world().catalogue();
    CompletableFuture<Goods> result = new CompletableFuture<>();
    context.readStore(
        "read_inventory",
        db -> InventoryTable.read(db, catalogue, oid).getGoods(),
        result::complete,
        failure -> result.completeExceptionally(new Declined("The database is unavailable")));
    return result;
  }

  /** Notes the change. It is made after {@link #send}. An empty key stands for a new one. */
  CompletableFuture<Boolean> open(Entity entity, LedgerChange asked, Map<String, Datum> set) {
    Catalogue catalogue = places.world().catalogue();
    long id = context.random().nextLong();
    // Checked here too, so that a slip in the script is a fault with a line number.
    LedgerChange change =
        asked.toBuilder()
            .setId(id)
            .setKey(
                asked.getKey().isEmpty()
                    ? new UUID(id, context.random().nextLong()).toString()
                    : Ledger.checkKey(asked.getKey()))
            .setTake(catalogue.check(asked.getTake()))
            .setGrant(catalogue.check(asked.getGrant()))
            .putAllSet(properties.check(entity, set))
            .build();
    Dossier dossier = entity.dossier.toBuilder().addLedgerChanges(change).build();
    if (dossier.getLedgerChangesCount() > MAX_OPEN_CHANGES
        || dossier.getLedgerChangesList().stream().mapToInt(LedgerChange::getSerializedSize).sum()
            > MAX_OPEN_BYTES) {
      throw new IllegalStateException(
          "the ledger has yet to answer %d changes, or %d bytes of them"
              .formatted(MAX_OPEN_CHANGES, MAX_OPEN_BYTES));
    }
    population.amend(entity, dossier);
    CompletableFuture<Boolean> outcome = new CompletableFuture<>();
    entity.runs.ledgerOutcomes.put(id, outcome);
    return outcome;
  }

  /** Makes the changes that its controller is known to hold. */
  void send(Entity entity) {
    if (entity.confirmations.dossier().getLedgerChangesCount() > 0) {
      saver.saveNow(entity);
    }
  }

  /** Completes once what its controller is known to hold is on disk. */
  CompletableFuture<?> store(Entity entity) {
    CompletableFuture<?> stored = new CompletableFuture<>();
    entity.runs.awaitingSave.add(stored);
    saver.saveNow(entity);
    return stored;
  }

  /** Takes up what an earlier owner or session left open. */
  void resume(Entity entity) {
    Set<Long> open =
        entity.dossier.getLedgerChangesList().stream()
            .map(LedgerChange::getId)
            .collect(Collectors.toSet());
    for (long id : List.copyOf(Sets.difference(entity.runs.ledgerOutcomes.keySet(), open))) {
      Objects.requireNonNull(entity.runs.ledgerOutcomes.remove(id))
          .completeExceptionally(new Declined("Another world manager has taken the change over"));
    }
    if (!open.isEmpty() || !entity.runs.awaitingSave.isEmpty()) {
      saver.saveNow(entity);
    }
  }

  void onOutcome(Entity entity, LedgerChange change, Ledger.Outcome outcome) {
    int index = entity.dossier.getLedgerChangesList().indexOf(change);
    // Otherwise its next owner asks the ledger again.
    if (index < 0 || population.running(entity.oid()) != entity) {
      return;
    }
    boolean applied = outcome.status() == Ledger.Status.APPLIED;
    Dossier closed = entity.dossier.toBuilder().removeLedgerChanges(index).build();
    population.amend(entity, applied ? PropertyKeeper.with(closed, change.getSetMap()) : closed);
    entity.storedNotice = entity.dossierNotice;
    entity.propertiesUnsaved |= applied && change.getSetCount() > 0;
    if (closed.getLedgerChangesCount() > 0) {
      population.whenConfirmed(entity, () -> send(entity));
    }
    CompletableFuture<Boolean> awaited = entity.runs.ledgerOutcomes.remove(change.getId());
    if (awaited != null && outcome.status() == Ledger.Status.REFUSED) {
      awaited.completeExceptionally(new Declined(outcome.refusal()));
    } else if (awaited != null) {
      awaited.complete(applied);
    }
  }
}
