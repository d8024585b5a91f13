package multiverse.roles.login;

import com.google.protobuf.MessageLite;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import multiverse.edge.link.Link;
import multiverse.edge.link.LinkAcceptor;
import multiverse.edge.link.LinkHandler;
import multiverse.game.accounts.AccountSettings;
import multiverse.game.accounts.Hashers;
import multiverse.game.accounts.OidcProvider;
import multiverse.game.accounts.SignOutTable;
import multiverse.game.accounts.WorldLinks;
import multiverse.game.accounts.WorldList;
import multiverse.platform.role.Loop;
import multiverse.platform.role.Role;
import multiverse.platform.role.RoleContext;
import multiverse.protocol.Reason;
import multiverse.settings.SettingException;
import multiverse.wire.MessageType;
import org.jspecify.annotations.Nullable;

/** The master service alone, for several worlds. All that it shares with them is a key. */
public final class MasterRole implements Role, LinkAcceptor {
  private final LoginContext loginContext;
  private final List<SignOutSender> senders = new ArrayList<>();

  public MasterRole(
      RoleContext context, Hashers hashers, @Nullable OidcProvider provider, WorldLinks links) {
    WorldList worlds = context.settings().get(AccountSettings.MASTER_WORLDS);
    if (worlds.logins().isEmpty() || !context.settings().isSet(AccountSettings.MASTER_KEY)) {
      throw new SettingException(
          "a master needs %s, such as sampleworld=localhost:5040, and the same %s as those worlds"
              .formatted(AccountSettings.MASTER_WORLDS.key(), AccountSettings.MASTER_KEY.key()));
    }
    MasterService master =
        new MasterService(context, hashers, provider, () -> worlds, true, oid -> {});
    loginContext = LoginContext.of("the master", context, master);
    worlds
        .logins()
        .forEach(
            (world, logins) ->
                senders.add(new SignOutSender(context, links, master.metrics, world, logins)));
  }

  /**
   * The worlds remember this master's numbers. Going on from the time keeps new ones above those,
   * even if the database has been restored or replaced.
   */
  @Override
  public CompletableFuture<Void> start() {
    RoleContext context = loginContext.context();
    long nowMs = context.clock().nowMs();
    return context
        .store()
        .submit(
            "skip sign-out numbers",
            db -> {
              SignOutTable.skipTo(db, nowMs);
              return true;
            })
        .thenRunAsync(
            () -> {
              loginContext.master().start();
              senders.forEach(SignOutSender::poll);
            },
            loop());
  }

  @Override
  public CompletableFuture<Void> stop() {
    return CompletableFuture.completedFuture(null);
  }

  /** Its connections and traffic. */
  @Override
  public Object mbean() {
    return loginContext.metrics();
  }

  public MasterMetrics masterMbean() {
    return loginContext.master().metrics;
  }

  @Override
  public Loop loop() {
    return loginContext.context().loop();
  }

  @Override
  public LinkHandler accept(Link link) {
    return new RequestHandler(loginContext, link) {
      @Override
      void handle(MessageLite request) {
        client.dismiss(
            Reason.BAD_REQUEST,
            MessageType.of(request)
                + " is not expected here: this is a master's port, which takes one request about an account");
      }
    };
  }
}
