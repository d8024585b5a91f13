package multiverse.game.accounts;

import static multiverse.edge.link.Client.refusal;

import com.nimbusds.jwt.SignedJWT;
import java.nio.charset.StandardCharsets;
import java.text.ParseException;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import multiverse.platform.role.RoleContext;
import multiverse.platform.role.RoleSettings;
import multiverse.protocol.Reason;
import multiverse.protocol.Refusal;
import org.jdbi.v3.core.Handle;

/** Judges the tokens that clients show to a role, off its loop. */
public final class TokenCheck {
  private static final long MAX_GATEWAY_LIFETIME_MS = 3_600_000;

  private final RoleContext context;
  private final TokenKey key;
  private final byte[] gatewayKey;
  private final String world;
  private final boolean hasLoneMaster;

  public TokenCheck(RoleContext context) {
    this.context = context;
    key = new TokenKey(context.settings());
    gatewayKey =
        context.settings().get(AccountSettings.GATEWAY_KEY).getBytes(StandardCharsets.UTF_8);
    world = context.settings().get(RoleSettings.WORLD_NAME);
    hasLoneMaster = context.settings().isSet(AccountSettings.MASTER_KEY);
  }

  /** Runs one of the callbacks, later, on the role's loop. */
  public void check(
      String token, Consumer<SignedInAccount> onSignedIn, Consumer<Refusal> onRefusal) {
    run(token, key::find, onSignedIn, onRefusal);
  }

  /** As {@link #check}, but refuses any token that is not the gateway's. */
  public void checkGateways(
      String token, Consumer<SignedInAccount> onSignedIn, Consumer<Refusal> onRefusal) {
    run(token, db -> Optional.empty(), onSignedIn, onRefusal);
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

  private void run(
      String token,
      Function<Handle, Optional<byte[]>> masterKey,
      Consumer<SignedInAccount> onSignedIn,
      Consumer<Refusal> onRefusal) {
    long nowMs = context.clock().nowMs();
    context.inStore(
        "check token",
        db -> judge(db, token, masterKey.apply(db), nowMs),
        verdict -> {
          if (verdict instanceof SignedInAccount signedIn) {
            onSignedIn.accept(signedIn);
          } else {
            onRefusal.accept((Refusal) verdict);
          }
        },
        failure ->
            onRefusal.accept(refusal(Reason.UNAVAILABLE, "the database is down or overloaded")));
  }

  /** A SignedInAccount or a Refusal, as are the results of the methods that it calls. */
  private Object judge(Handle db, String text, Optional<byte[]> masterKey, long nowMs) {
    Optional<SignedJWT> ofMaster = masterKey.flatMap(bytes -> Token.verify(text, bytes));
    Optional<SignedJWT> verified =
        ofMaster.or(
            () -> gatewayKey.length == 0 ? Optional.empty() : Token.verify(text, gatewayKey));
    if (verified.isEmpty()) {
      return bad(
          "the token is not signed by this world's master or gateway (see %s and %s)"
              .formatted(AccountSettings.MASTER_KEY.key(), AccountSettings.GATEWAY_KEY.key()));
    }
    Token token;
    try {
      token = Token.of(verified.get());
    } catch (ParseException e) {
      return bad("the token's claims are wrong: " + e.getMessage());
    }
    if (!token.world().equalsIgnoreCase(world)) {
      return bad("the token is for the world " + token.world() + ", and this is " + world);
    } else if (nowMs > token.expiryMs()) {
      return bad("the token expired " + (nowMs - token.expiryMs()) / 1000 + " s ago");
    }
    return ofMaster.isPresent() ? judgeMasters(db, token) : judgeGateways(db, token, nowMs);
  }

  private Object judgeMasters(Handle db, Token token) {
    AccountName name = new AccountName(token.name());
    Token.AtMaster atMaster = token.atMaster();
    if (atMaster != null) {
      MasterSignOuts.catchUp(db, name.id(), atMaster);
    }
    // The number comes first, so that a sign-out is either seen here or ends the session.
    SignedInAccount signedIn =
        new SignedInAccount(name.id(), token.operator(), SignOutTable.latestNumber(db));
    Long number = token.signOutNumber();
    if (number != null) {
      return SignOutTable.since(db, number, name.id())
          .<Object>map(TokenCheck::bad)
          .orElse(signedIn);
    }
    return Optional.ofNullable(atMaster)
        .flatMap(at -> MasterSignOuts.since(db, at.latestNumber(), name.id()))
        .<Object>map(TokenCheck::bad)
        .orElseGet(() -> admit(db, name, atMaster == null, account -> signedIn));
  }

  /** A gateway can speak only for its own players, and cannot make one an operator. */
  private Object judgeGateways(Handle db, Token token, long nowMs) {
    AccountName name = new AccountName(token.name());
    if (!name.isAtGateway()) {
      return bad("a gateway's sub is a prefix, a colon and an id, as in steam:7656");
    } else if (token.expiryMs() - nowMs > MAX_GATEWAY_LIFETIME_MS) {
      return bad("a gateway's exp is in seconds, and at most an hour ahead");
    }
    long latest = SignOutTable.latestNumber(db);
    return admit(
        db,
        name,
        hasLoneMaster,
        account -> new SignedInAccount(name.id(), account.operator(), latest));
  }

  private static Object admit(
      Handle db,
      AccountName name,
      boolean mastersBansCount,
      Function<AccountTable.Account, Object> signedIn) {
    return BanTable.find(db, name.id(), mastersBansCount)
        .<Object>map(ban -> refusal(Reason.BANNED, ban.text()))
        .or(() -> AccountTable.note(db, name).map(signedIn))
        .orElseGet(() -> bad("another account has the id that follows from this name"));
  }

  private static Refusal bad(String text) {
    return refusal(Reason.BAD_TOKEN, text);
  }
}
