package multiverse.roles.world.hooks;

import com.google.common.collect.Sets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import multiverse.cluster.messages.LedgerChange;
import multiverse.cluster.messages.Notice;
import multiverse.cluster.messages.ScriptState;
import multiverse.game.economy.Catalogue;
import multiverse.game.economy.InventoryTable;
import multiverse.game.economy.Ledger;
import multiverse.game.economy.UniqueItems;
import multiverse.game.hooks.Declined;
import multiverse.game.instances.WorldTemplates;
import multiverse.platform.role.RoleContext;
import multiverse.protocol.Datum;
import multiverse.protocol.Goods;
import multiverse.roles.world.entities.Entity;
import multiverse.roles.world.entities.EntityRegistry;
import multiverse.roles.world.saving.EntitySaver;

/**
 * Takes hooks' requests to the ledger, so that they need no social role. A change is noted in the
 * script state of the hook's entity, and the entity's saves make it. So it is fenced as they are,
 * and if this world manager dies, the next owner finishes it.
 */
public final class ScriptInventory {
  /** Of one entity. They travel in its script state. */
  private static final int MAX_OPEN_CHANGES = 1000;

  private static final int MAX_OPEN_BYTES = 96 * 1024;

  private final RoleContext context;
  private final WorldTemplates templates;
  private final EntityRegistry registry;
  private final PropertyRules properties;
  private final EntitySaver saver;

  ScriptInventory(
      RoleContext context,
      WorldTemplates templates,
      EntityRegistry registry,
      PropertyRules properties,
      EntitySaver saver) {
    this.context = context;
    this.templates = templates;
    this.registry = registry;
    this.properties = properties;
    this.saver = saver;
  }

  /** True while its properties depend on the ledger's answer, so that no hook may read them. */
  static boolean awaitsProperties(Entity entity) {
    return entity.script.state().getLedgerChangesCount() > 0
        && entity.script.state().getLedgerChangesList().stream()
            .anyMatch(change -> change.getSetCount() > 0);
  }

  public CompletableFuture<Goods> read(long oid) {
    Catalogue catalogue = templates.world().catalogue();
    return StoreReads.read(
        context, "read_inventory", db -> InventoryTable.read(db, catalogue, oid).getGoods());
  }

  /** The same goods, checked, with an id for each new copy of a unique item. */
  public Goods withIds(Goods granted) {
    Catalogue catalogue = templates.world().catalogue();
    return catalogue.check(UniqueItems.withIds(catalogue, granted, context.random()));
  }

  /** Notes the change. It is made after {@link #send}. An empty key stands for a new one. */
  CompletableFuture<Boolean> open(Entity entity, LedgerChange asked, Map<String, Datum> set) {
    Catalogue catalogue = templates.world().catalogue();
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
            .setGrant(withIds(asked.getGrant()))
            .putAllSet(properties.check(entity, set))
            .build();
    ScriptState scriptState = entity.script.state().toBuilder().addLedgerChanges(change).build();
    if (scriptState.getLedgerChangesCount() > MAX_OPEN_CHANGES
        || scriptState.getLedgerChangesList().stream()
                .mapToInt(LedgerChange::getSerializedSize)
                .sum()
            > MAX_OPEN_BYTES) {
      throw new IllegalStateException(
          "the ledger has yet to answer %d changes, or %d bytes of them"
              .formatted(MAX_OPEN_CHANGES, MAX_OPEN_BYTES));
    }
    registry.amend(entity, scriptState);
    CompletableFuture<Boolean> outcome = new CompletableFuture<>();
    entity.runs.ledgerOutcomes.put(id, outcome);
    return outcome;
  }

  /** Makes the changes that its controller is known to hold. */
  void send(Entity entity) {
    if (entity.script.confirmed().getLedgerChangesCount() > 0) {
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
        entity.script.state().getLedgerChangesList().stream()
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
    int index = entity.script.state().getLedgerChangesList().indexOf(change);
    // Otherwise its next owner asks the ledger again.
    if (index < 0 || registry.running(entity.oid()) != entity) {
      return;
    }
    boolean applied = outcome.status() == Ledger.Status.APPLIED;
    ScriptState closed = entity.script.state().toBuilder().removeLedgerChanges(index).build();
    registry.amend(entity, applied ? PropertyRules.with(closed, change.getSetMap()) : closed);
    if (change.getKind() == LedgerChange.Kind.LOOT && outcome.status() != Ledger.Status.REFUSED) {
      registry.amend(entity, entity.script.state().toBuilder().setDespawned(true).build());
      registry.tell(entity, Notice.newBuilder().setDespawn(true));
    }
    saver.noteStored(entity);
    entity.saves.notePropertyChange(applied && change.getSetCount() > 0);
    if (closed.getLedgerChangesCount() > 0) {
      registry.whenConfirmed(entity, () -> send(entity));
    }
    CompletableFuture<Boolean> awaited = entity.runs.ledgerOutcomes.remove(change.getId());
    if (awaited != null && outcome.status() == Ledger.Status.REFUSED) {
      awaited.completeExceptionally(new Declined(outcome.refusal()));
    } else if (awaited != null) {
      awaited.complete(applied);
    }
  }
}
