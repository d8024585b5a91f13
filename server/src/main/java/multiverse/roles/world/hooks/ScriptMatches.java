package multiverse.roles.world.hooks;

import java.util.concurrent.CompletableFuture;
import java.util.function.ToIntFunction;
import multiverse.cluster.messages.ChangesHint;
import multiverse.cluster.messages.Topics;
import multiverse.game.economy.Catalogue;
import multiverse.game.hooks.Declined;
import multiverse.game.instances.WorldTemplates;
import multiverse.game.matches.MatchResults;
import multiverse.game.matches.MatchTable;
import multiverse.platform.role.RoleContext;
import multiverse.protocol.MatchInfo;

/**
 * Lets hooks read and end the match of their instance. It goes to the store, not to a social role.
 */
public final class ScriptMatches {
  private final RoleContext context;
  private final WorldTemplates templates;

  ScriptMatches(RoleContext context, WorldTemplates templates) {
    this.context = context;
    this.templates = templates;
  }

  public CompletableFuture<MatchInfo> describe(long instance) {
    CompletableFuture<MatchInfo> found = new CompletableFuture<>();
    context.readStore(
        "read_match",
        db -> MatchTable.find(db, instance),
        match ->
            match.ifPresentOrElse(
                row -> found.complete(row.info()),
                () -> found.completeExceptionally(new Declined("No match is played here"))),
        failure -> found.completeExceptionally(new Declined("The database is unavailable")));
    return found;
  }

  public CompletableFuture<?> end(long instance, ToIntFunction<MatchInfo> winningTeam) {
    Catalogue catalogue = templates.world().catalogue();
    long nowMs = context.clock().nowMs();
    CompletableFuture<Boolean> ended = new CompletableFuture<>();
    context.<Runnable>inStoreDurably(
        "end_match",
        db -> {
          try {
            boolean isNews = new MatchResults(db, catalogue, nowMs).decide(instance, winningTeam);
            return () -> ended.complete(isNews);
          } catch (Declined declined) {
            return () -> ended.completeExceptionally(declined);
          }
        },
        answer -> {
          context.bus().publish(Topics.SOCIAL_CHANGES, ChangesHint.getDefaultInstance());
          answer.run();
        },
        failure ->
            ended.completeExceptionally(
                new Declined("The database did not confirm the result: try again")));
    return ended;
  }
}
