package multiverse.roles.login;

import static multiverse.edge.link.Client.refusal;

import com.google.protobuf.MessageLite;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import multiverse.cluster.messages.MasterSignOutBatch;
import multiverse.game.accounts.AccountSettings;
import multiverse.game.accounts.DeliveryCipher;
import multiverse.game.accounts.MasterSignOuts;
import multiverse.platform.role.RoleContext;
import multiverse.platform.role.RoleSettings;
import multiverse.protocol.Reason;
import multiverse.protocol.Refusal;
import multiverse.protocol.SignOutDelivery;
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
        db -> apply(db, delivery),
        outcome -> {
          outcome.deletedOids.forEach(onCharacterDeleted::accept);
          onAnswer.accept(outcome.answer);
        },
        failure ->
            onAnswer.accept(refusal(Reason.UNAVAILABLE, "the database is down or overloaded")));
  }

  private Outcome apply(Handle db, SignOutDelivery delivery) {
    DeliveryCipher cipher = new DeliveryCipher(context.settings());
    Optional<MasterSignOutBatch> batch = cipher.decrypt(delivery);
    if (batch.isEmpty()) {
      return new Outcome(wrongKey(), List.of());
    }
    List<Long> deletedOids = MasterSignOuts.apply(db, batch.get());
    String world = context.settings().get(RoleSettings.WORLD_NAME);
    return new Outcome(
        cipher.receipt(delivery, world, MasterSignOuts.receivedNumber(db)), deletedOids);
  }

  private static Refusal wrongKey() {
    return refusal(
        Reason.NOT_TRUSTED,
        "this world does not have the same " + AccountSettings.MASTER_KEY.key());
  }
}
