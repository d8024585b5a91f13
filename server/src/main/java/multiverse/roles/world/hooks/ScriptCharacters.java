package multiverse.roles.world.hooks;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Maps;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import multiverse.cluster.messages.Match;
import multiverse.cluster.messages.Search;
import multiverse.game.characters.OfflineCharacters;
import multiverse.game.characters.SessionTable;
import multiverse.game.instances.WorldTemplates;
import multiverse.platform.role.RoleContext;
import multiverse.platform.role.RoleSettings;
import multiverse.protocol.Datum;
import org.jdbi.v3.core.Handle;

/** Finds characters for hooks, in the store and, if they may be online, in the world. */
public final class ScriptCharacters {
  /**
   * {@code properties} are the persistent ones, and are newer than the row's if it is in the world.
   */
  public record Found(OfflineCharacters.Row row, boolean online, Map<String, Datum> properties) {}

  private final RoleContext context;
  private final WorldTemplates templates;
  private final RemoteCalls remoteCalls;

  ScriptCharacters(RoleContext context, WorldTemplates templates, RemoteCalls remoteCalls) {
    this.context = context;
    this.templates = templates;
    this.remoteCalls = remoteCalls;
  }

  public CompletableFuture<Optional<Found>> find(
      Function<Handle, Optional<OfflineCharacters.Row>> query) {
    return StoreReads.read(context, "read_character", query)
        .thenCompose(
            row ->
                row.isEmpty()
                    ? completedFuture(Optional.empty())
                    : locate(row.get()).thenApply(Optional::of));
  }

  private CompletableFuture<Found> locate(OfflineCharacters.Row row) {
    if (row.hasLeft()) {
      return completedFuture(new Found(row, false, row.properties()));
    }
    // One that no world manager has may be between two of them, or have a ticket.
    long lostSinceMs =
        context.clock().nowMs() - context.settings().get(RoleSettings.RESUME_GRACE_MS);
    boolean mayResume = row.liveMs() >= SessionTable.oldestLiveMs(lostSinceMs);
    return remoteCalls
        .search(Search.newBuilder().addOnlyOids(row.oid()).setLimit(1).build())
        .thenApply(
            matches ->
                matches.isEmpty()
                    ? new Found(row, mayResume, row.properties())
                    : new Found(row, true, persistentValues(matches.get(0), row)));
  }

  private Map<String, Datum> persistentValues(Match match, OfflineCharacters.Row row) {
    return Maps.filterKeys(
        match.getAppearance().getPropertiesMap(),
        name -> templates.world().rules().isPersistent(name) || row.properties().containsKey(name));
  }
}
