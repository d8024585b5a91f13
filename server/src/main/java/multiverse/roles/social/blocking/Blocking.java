package multiverse.roles.social.blocking;

import java.util.List;
import java.util.function.ObjLongConsumer;
import multiverse.game.changes.ChangeTable;
import multiverse.game.chat.BlockedTable;
import multiverse.game.economy.Trades;
import multiverse.game.friends.FriendTable;
import multiverse.game.hooks.Declined;
import multiverse.metrics.Metric;
import multiverse.platform.role.NamedCounters;
import multiverse.protocol.BlockedList;
import multiverse.protocol.SocialEvent;
import multiverse.protocol.SocialRequest.BodyCase;
import multiverse.roles.social.dispatch.Call;
import multiverse.roles.social.dispatch.SocialDispatcher;
import multiverse.roles.social.dispatch.StateCache;
import multiverse.roles.social.party.PartyChange;
import org.jdbi.v3.core.Handle;

/**
 * Keeps each player's list of those whom it has blocked. The player's proxy reads the list on its
 * way to the client, and holds their chat back.
 */
public final class Blocking {
  private static final int MAX_BLOCKED = 500;

  private final SocialDispatcher dispatcher;
  private final StateCache<BlockedList> cache;

  @Metric private final NamedCounters actionsByType = new NamedCounters();

  public Blocking(SocialDispatcher dispatcher) {
    this.dispatcher = dispatcher;
    cache =
        new StateCache<>(
            dispatcher,
            BlockedTable.SUBJECT,
            BlockedList.getDefaultInstance(),
            BlockedTable::read,
            (player, list) -> player.show(SocialEvent.newBuilder().setBlocked(list).build()));
    dispatcher.add(cache);
    dispatcher.on(BodyCase.BLOCK, this::block);
    dispatcher.on(BodyCase.UNBLOCK, this::unblock);
  }

  private void block(Call call) {
    long oid = call.player().oid();
    long nowMs = dispatcher.context().clock().nowMs();
    change(call, call.request().getBlock(), (db, other) -> block(db, oid, other, nowMs));
  }

  private void unblock(Call call) {
    long oid = call.player().oid();
    change(call, call.request().getUnblock(), (db, other) -> BlockedTable.remove(db, oid, other));
  }

  /** The work gets the OID of the character with that name. */
  private void change(Call call, String name, ObjLongConsumer<Handle> work) {
    long oid = call.player().oid();
    cache.change(
        call,
        db -> {
          work.accept(db, FriendTable.lockWithNamed(db, oid, name));
          ChangeTable.mark(db, BlockedTable.SUBJECT, List.of(oid));
        },
        () -> actionsByType.add(call.request().getBodyCase()));
  }

  /** It also ends their friendship, and whatever either has yet to answer. */
  private static void block(Handle db, long oid, long other, long nowMs) {
    if (oid == other) {
      throw new Declined("You cannot block yourself");
    }
    if (BlockedTable.read(db, oid).getEntriesList().stream()
            .filter(entry -> entry.getOid() != other)
            .count()
        >= MAX_BLOCKED) {
      throw new Declined("A player can block at most " + MAX_BLOCKED + " others");
    }
    BlockedTable.add(db, oid, other);
    FriendTable.part(db, oid, other);
    ChangeTable.mark(db, FriendTable.SUBJECT, List.of(oid, other));
    new PartyChange(db).dropInvitationsBetween(oid, other);
    Trades.closeBetween(db, oid, other, nowMs);
  }
}
