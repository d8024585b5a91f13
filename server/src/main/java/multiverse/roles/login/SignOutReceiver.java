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
import multiverse.platform.role.RoleSettings;
import multiverse.protocol.Reason;
import multiverse.protocol.Refusal;
import multiverse.protocol.SignOutDelivery;
import org.jspecify.annotations.Nullable;

/** Takes the sign-outs that a master which runs alone delivers to this world. */
final class SignOutReceiver {
  private record Outcome(List<Long> deletedOids, long receivedNumber) {}

  private final RoleContext context;
  private final LongConsumer onCharacterDeleted;

  /** Null in a world that has no master's key. */
  private final @Nullable DeliveryCipher cipher;

  SignOutReceiver(RoleContext context, LongConsumer onCharacterDeleted) {
    this.context = context;
    this.onCharacterDeleted = onCharacterDeleted;
    cipher =
        context.settings().isSet(AccountSettings.MASTER_KEY)
            ? new DeliveryCipher(context.settings())
            : null;
  }

  /** Answers with a SignOutReceipt or a Refusal. */
  void receive(SignOutDelivery delivery, Consumer<MessageLite> onAnswer) {
    // Anyone can send a delivery, so a forged one must not reach the store.
    DeliveryCipher keyed = cipher;
    MasterSignOutBatch batch = keyed == null ? null : keyed.decrypt(delivery).orElse(null);
    if (keyed == null || batch == null) {
      onAnswer.accept(wrongKey());
      return;
    }
    context.inStore(
        "apply sign-outs",
        db -> new Outcome(MasterSignOuts.apply(db, batch), MasterSignOuts.receivedNumber(db)),
        outcome -> {
          outcome.deletedOids.forEach(onCharacterDeleted::accept);
          String world = context.settings().get(RoleSettings.WORLD_NAME);
          onAnswer.accept(keyed.receipt(delivery, world, outcome.receivedNumber));
        },
        failure ->
            onAnswer.accept(refusal(Reason.UNAVAILABLE, "the database is down or overloaded")));
  }

  private static Refusal wrongKey() {
    return refusal(
        Reason.NOT_TRUSTED,
        "this world does not have the same " + AccountSettings.MASTER_KEY.key());
  }
}
