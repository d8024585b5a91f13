package multiverse.roles.login;

import static multiverse.edge.link.Client.refusal;

import com.google.protobuf.ByteString;
import com.google.protobuf.MessageLite;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import multiverse.game.accounts.AccountSettings;
import multiverse.game.accounts.AccountTable;
import multiverse.game.accounts.BanTable;
import multiverse.game.accounts.SignOutTable;
import multiverse.game.accounts.Token;
import multiverse.game.accounts.TokenKey;
import multiverse.game.accounts.WorldList;
import multiverse.platform.role.RoleContext;
import multiverse.protocol.Reason;
import multiverse.protocol.WorldAccess;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Gives an account that has proved itself a token for one world, and that world's logins. */
final class TokenIssuer {
  /**
   * An account as it was read, with all that its token needs. Signing it touches nothing else, so
   * any thread may do that.
   */
  record Standing(
      AccountTable.@Nullable Account account,
      BanTable.@Nullable Ban ban,
      @Nullable Long signOutNumber,
      Token.@Nullable AtMaster atMaster,
      ByteString key) {
    /** A WorldAccess that has yet to get its logins, or a Refusal. The account must exist. */
    MessageLite access(String world, long expiryMs) {
      AccountTable.Account known = Objects.requireNonNull(account);
      if (ban != null) {
        return refusal(Reason.BANNED, ban.text());
      }
      Token token =
          new Token(known.name(), world, known.operator(), expiryMs, signOutNumber, atMaster);
      return WorldAccess.newBuilder()
          .setToken(token.sign(key.toByteArray()))
          .setOperator(known.operator())
          .build();
    }
  }

  private final RoleContext context;
  private final Supplier<WorldList> worlds;
  private final boolean runsAlone;
  private final TokenKey key;
  private final long lifetimeMs;
  private final Map<String, Integer> turnsByWorld = new HashMap<>();

  TokenIssuer(RoleContext context, Supplier<WorldList> worlds, boolean runsAlone) {
    this.context = context;
    this.worlds = worlds;
    this.runsAlone = runsAlone;
    key = new TokenKey(context.settings());
    lifetimeMs = context.settings().get(AccountSettings.TOKEN_LIFETIME_MS);
  }

  /** The world as the master spells it. Null if it serves no such world, and then it refuses. */
  @Nullable String world(Attempt attempt, String worldId) {
    Set<String> served = worlds.get().logins().keySet();
    for (String id : served) {
      if (id.equalsIgnoreCase(worldId) || (worldId.isEmpty() && served.size() == 1)) {
        return id;
      }
    }
    attempt.refuse(Reason.BAD_REQUEST, "world_id must be one of: " + String.join(", ", served));
    return null;
  }

  /** Call it on the loop, and the result in the store. */
  BiFunction<Handle, Long, Standing> reader() {
    byte[] spareKey = TokenKey.draw(context.random());
    return (db, id) -> {
      // The numbers come first, so that a ban is either seen here or ends the token.
      long latest = SignOutTable.latestNumber(db);
      Token.AtMaster atMaster = runsAlone ? atMaster(db, id, latest) : null;
      return new Standing(
          AccountTable.find(db, id).orElse(null),
          BanTable.find(db, id, false).orElse(null),
          runsAlone ? null : latest,
          atMaster,
          ByteString.copyFrom(key.findOrStore(db, spareKey)));
    };
  }

  /** Of a token that is signed now. Any thread may ask. */
  long expiryMs() {
    return context.clock().nowMs() + lifetimeMs;
  }

  /** Takes the result of {@link Standing#access}. */
  void answer(Attempt attempt, String world, MessageLite verdict) {
    if (!(verdict instanceof WorldAccess access)) {
      attempt.answer(verdict);
      return;
    }
    List<WorldAccess.Login> logins =
        new ArrayList<>(worlds.get().logins().getOrDefault(world, List.of()));
    // Each login comes first in turn, which is how they share the load.
    Collections.rotate(logins, turnsByWorld.merge(world, 1, Integer::sum));
    attempt.answer(
        logins.isEmpty()
            ? refusal(Reason.UNAVAILABLE, "the world is starting or stopping")
            : access.toBuilder().setLifetimeMs((int) lifetimeMs).addAllLogins(logins).build());
  }

  /** The deletion is read last, so that a world that takes the sign-out cannot miss it. */
  private static Token.AtMaster atMaster(Handle db, long accountId, long latest) {
    long ownNumber = SignOutTable.numberOf(db, accountId);
    return new Token.AtMaster(latest, ownNumber, AccountTable.deletionNumber(db, accountId));
  }
}
