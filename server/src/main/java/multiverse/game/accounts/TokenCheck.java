package multiverse.game.accounts;

import static multiverse.edge.link.Client.refusal;

import java.util.Optional;
import java.util.function.Consumer;
import multiverse.platform.role.RoleContext;
import multiverse.platform.role.RoleSettings;
import multiverse.protocol.Reason;
import multiverse.protocol.Refusal;
import org.jdbi.v3.core.Handle;

/** Judges the tokens that clients show to a role, off its loop. */
public final class TokenCheck {
  private final RoleContext context;
  private final TokenKey key;
  private final String world;

  public TokenCheck(RoleContext context) {
    this.context = context;
    key = new TokenKey(context.settings());
    world = context.settings().get(RoleSettings.WORLD_NAME);
  }

  /** Runs one of the callbacks, later, on the role's loop. */
  public void check(
      String token, Consumer<SignedInAccount> onSignedIn, Consumer<Refusal> onRefusal) {
    long nowMs = context.clock().nowMs();
    context.inStore(
        "check token",
        db -> judge(db, token, nowMs),
        verdict -> {
          if (verdict instanceof SignedInAccount signedIn) {
            onSignedIn.accept(signedIn);
          } else {
            onRefusal.accept(refusal(Reason.BAD_TOKEN, (String) verdict));
          }
        },
        failure ->
            onRefusal.accept(refusal(Reason.UNAVAILABLE, "the database is down or overloaded")));
  }

  /** As {@link #check}, but refuses anyone who is not an operator. */
  public void checkOperator(
      String token, Consumer<SignedInAccount> onSignedIn, Consumer<Refusal> onRefusal) {
    check(
        token,
        signedIn -> {
          if (signedIn.operator()) {
            onSignedIn.accept(signedIn);
          } else {
            onRefusal.accept(refusal(Reason.NOT_TRUSTED, "only operators may watch the world"));
          }
        },
        onRefusal);
  }

  /** A SignedInAccount, or the text of the objection. */
  private Object judge(Handle db, String text, long nowMs) {
    Token token = key.find(db).flatMap(bytes -> Token.read(text, bytes)).orElse(null);
    if (token == null) {
      return "the token is not signed by this world's master (see "
          + AccountSettings.MASTER_KEY.key()
          + ")";
    } else if (!token.world().equalsIgnoreCase(world)) {
      return "the token is for the world " + token.world() + ", and this is " + world;
    } else if (nowMs > token.expiryMs()) {
      return "the token expired " + (nowMs - token.expiryMs()) / 1000 + " s ago";
    }
    long accountId = new AccountName(token.name()).id();
    long latest = SignOutTable.latestNumber(db);
    return Optional.ofNullable(token.signOutNumber())
        .<Object>flatMap(number -> SignOutTable.since(db, number, accountId))
        .orElse(new SignedInAccount(accountId, token.operator(), latest));
  }
}
