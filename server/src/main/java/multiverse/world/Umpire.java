package multiverse.world;

import java.util.concurrent.CompletableFuture;
import java.util.function.ToIntFunction;
import multiverse.ledger.Catalogue;
import multiverse.matches.Referee;
import multiverse.messages.ChangesHint;
import multiverse.messages.Topics;
import multiverse.places.Places;
import multiverse.protocol.MatchInfo;
import multiverse.rules.Declined;
import multiverse.runtime.RoleContext;
import multiverse.tables.MatchTable;

/**
 * Lets hooks read and end the match of their instance. It goes to the store, not to a social role.
 */
final class Umpire {
  private final RoleContext context;
  private final Places places;

  Umpire(RoleContext context, Places places) {
    this.context = context;
    this.places = places;
  }

  CompletableFuture<MatchInfo> describe(long instance) {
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

  CompletableFuture<?> end(long instance, ToIntFunction<MatchInfo> winningTeam) {
    Catalogue catalogue = places.world().catalogue();
    long nowMs = context.clock().nowMs();
    CompletableFuture<Boolean> ended = new CompletableFuture<>();
    context.<Runnable>inStoreDurably(
        "end_match",
        db -> {
          try {
            boolean isNews = new Referee(db, catalogue, nowMs).decide(instance, winningTeam);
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
