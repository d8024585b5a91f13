package multiverse.roles.login;

import static multiverse.edge.link.Client.refusal;

import com.google.protobuf.MessageLite;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import multiverse.game.accounts.AccountChanges;
import multiverse.game.accounts.BanTable;
import multiverse.platform.role.RoleContext;
import multiverse.protocol.AccountChanged;
import multiverse.protocol.Reason;
import org.jdbi.v3.core.Handle;

/** Deletes accounts for their owners. */
final class AccountDeletions {
  private record Outcome(MessageLite answer, List<Long> deletedOids) {}

  private final RoleContext context;
  private final MasterMetrics metrics;
  private final LongConsumer onCharacterDeleted;

  AccountDeletions(RoleContext context, MasterMetrics metrics, LongConsumer onCharacterDeleted) {
    this.context = context;
    this.metrics = metrics;
    this.onCharacterDeleted = onCharacterDeleted;
  }

  /**
   * Answers with AccountChanged or a Refusal. A banned account stays, with what it did.
   *
   * @param proofHolds says in the same transaction that the owner's proof is still good
   */
  void delete(long accountId, Predicate<Handle> proofHolds, Consumer<MessageLite> onAnswer) {
    context.inStoreDurably(
        "delete account",
        db -> delete(db, accountId, proofHolds),
        outcome -> {
          metrics.deletionCount.add(outcome.answer instanceof AccountChanged ? 1 : 0);
          outcome.deletedOids.forEach(onCharacterDeleted::accept);
          onAnswer.accept(outcome.answer);
        },
        failure ->
            onAnswer.accept(refusal(Reason.UNAVAILABLE, "the database is down or overloaded")));
  }

  private static Outcome delete(Handle db, long accountId, Predicate<Handle> proofHolds) {
    if (!proofHolds.test(db)) {
      return new Outcome(
          refusal(Reason.BAD_CREDENTIALS, "the account has just been changed"), List.of());
    }
    return BanTable.find(db, accountId, false)
        .map(ban -> new Outcome(refusal(Reason.BANNED, ban.text()), List.of()))
        .orElseGet(
            () ->
                new Outcome(
                    AccountChanged.getDefaultInstance(), AccountChanges.delete(db, accountId)));
  }
}
