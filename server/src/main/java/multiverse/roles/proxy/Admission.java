package multiverse.roles.proxy;

import multiverse.game.accounts.AccountName;
import multiverse.game.accounts.SignOutWatch;
import multiverse.game.accounts.SignedInAccount;
import multiverse.game.characters.SessionTable.Redeemed;
import multiverse.platform.role.Loop;
import multiverse.platform.role.RoleContext;
import multiverse.protocol.Reason;
import multiverse.protocol.Spectate;
import multiverse.roles.proxy.limits.Capacity;
import multiverse.roles.proxy.relay.SessionRenewal;
import multiverse.tracing.Step;

/** Lets in, queues or refuses the clients that have passed the handshake, as room allows. */
final class Admission {
  private static final int MAX_SPECTATORS = 100;

  private final RoleContext context;
  private final Player.Services players;
  private final Capacity capacity;
  private final SessionRenewal renewal;
  private final SignOutWatch signOuts;

  Admission(Player.Services players, Capacity capacity, SessionRenewal renewal) {
    context = players.context();
    this.players = players;
    this.capacity = capacity;
    this.renewal = renewal;
    signOuts = new SignOutWatch(context);
  }

  void admitPlayer(Connection connection, Redeemed redeemed, Step login) {
    boolean operator =
        AccountName.isOfNamedAccount(redeemed.accountId()) && redeemed.stored().getTrusted();
    long oid = redeemed.stored().getAppearance().getOid();
    Loop.Timer watch =
        signOuts.watch(
            new SignedInAccount(redeemed.accountId(), operator, redeemed.signOutNumber()),
            cause -> {
              if (connection.client.isOpen()) {
                connection.dismiss(Reason.KICKED, cause);
              } else {
                // The account command cannot announce the characters that it deletes.
                renewal.renewEarly(oid);
              }
            });
    cancelAfterGrace(connection, watch);
    keepResumable(connection, oid, redeemed.session());
    Capacity.Reservation room = capacity.tryTake(oid, operator);
    if (room != null) {
      play(connection, redeemed, room, login);
    } else {
      QueuedClient waiting =
          new QueuedClient(
              context,
              capacity,
              connection,
              redeemed,
              login,
              (reread, given) -> play(connection, reread, given, login));
      connection.enter(waiting);
      waiting.join();
    }
  }

  /** Returns false if the client was sent away instead. */
  boolean admitSpectator(Connection connection, Spectate request) {
    String objection = Spectator.objection(request.getCamera(), context.clock().nowMs());
    if (objection != null) {
      connection.dismiss(Reason.BAD_REQUEST, objection);
    } else if (players.metrics().spectators.get() >= MAX_SPECTATORS) {
      connection.dismiss(
          Reason.WORLD_FULL, "the proxy has its limit of " + MAX_SPECTATORS + " spectators");
    } else {
      connection.enter(
          new Spectator(
              context.clock(),
              players.config(),
              players.metrics().spectators,
              players.flusher(),
              connection,
              request));
      return true;
    }
    return false;
  }

  void endAtSignOut(Connection connection, SignedInAccount signedIn) {
    Loop.Timer watch = signOuts.watch(signedIn, cause -> connection.dismiss(Reason.KICKED, cause));
    connection.whenClosed(watch::cancel);
  }

  private void play(
      Connection connection, Redeemed redeemed, Capacity.Reservation room, Step login) {
    Player player = new Player(players, connection, redeemed.stored().getAppearance(), room, login);
    connection.setTrusted(redeemed.stored().getTrusted());
    connection.enter(player);
    player.join(redeemed);
  }

  /** Also ends the session if its character is deleted. */
  private void keepResumable(Connection connection, long oid, long session) {
    Loop.Timer renewing =
        renewal.keep(
            oid,
            session,
            () -> {
              if (connection.client.isOpen()) {
                connection.dismiss(Reason.KICKED, "the character was deleted");
              } else {
                players.controller().dismiss(oid);
              }
            });
    cancelAfterGrace(connection, renewing);
  }

  /** The character may stay in the world for the resume grace after its client has gone. */
  private void cancelAfterGrace(Connection connection, Loop.Timer timer) {
    connection.whenClosed(() -> context.loop().schedule(players.config().graceMs(), timer::cancel));
  }
}
