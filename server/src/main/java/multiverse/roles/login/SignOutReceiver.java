package multiverse.roles.login;

import static multiverse.edge.link.Client.refusal;

import com.google.protobuf.MessageLite;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import multiverse.cluster.messages.MasterSignOutBatch;
import multiverse.game.accounts.AccountSettings;
import multiverse.game.accounts.DeliveryCipher;
import multiverse.game.accounts.MasterSignOuts;
import multiverse.platform.role.RoleContext;
import multiverse.protocol.Reason;
import multiverse.protocol.Refusal;
import multiverse.protocol.SignOutDelivery;
import multiverse.protocol.SignOutReceipt;
import org.jdbi.v3.core.Handle;

/** Takes the sign-outs that a master which runs alone delivers to this world. */
final class SignOutReceiver {
  private record Outcome(MessageLite answer, List<Long> deletedOids) {}

  private final RoleContext context;
  private final LongConsumer onCharacterDeleted;

  SignOutReceiver(RoleContext context, LongConsumer onCharacterDeleted) {
    this.context = context;
    this.onCharacterDeleted = onCharacterDeleted;
  }

  /** Answers with a SignOutReceipt or a Refusal. */
  void receive(SignOutDelivery delivery, Consumer<MessageLite> onAnswer) {
    if (!context.settings().isSet(AccountSettings.MASTER_KEY)) {
      onAnswer.accept(wrongKey());
      return;
    }
    context.inStore(
        "apply sign-outs",
        db ->
            new DeliveryCipher(context.settings())
                .decrypt(delivery)
                .map(batch -> apply(db, batch))
                .orElseGet(() -> new Outcome(wrongKey(), List.of())),
        outcome -> {
          outcome.deletedOids.forEach(onCharacterDeleted::accept);
          onAnswer.accept(outcome.answer);
        },
        failure ->
            onAnswer.accept(refusal(Reason.UNAVAILABLE, "the database is down or overloaded")));
  }

  private static Outcome apply(Handle db, MasterSignOutBatch batch) {
    List<Long> deletedOids = MasterSignOuts.apply(db, batch);
    return new Outcome(
        SignOutReceipt.newBuilder().setNumber(MasterSignOuts.receivedNumber(db)).build(),
        deletedOids);
  }

  private static Refusal wrongKey() {
    return refusal(
        Reason.NOT_TRUSTED,
        "this world does not have the same " + AccountSettings.MASTER_KEY.key());
  }
}
