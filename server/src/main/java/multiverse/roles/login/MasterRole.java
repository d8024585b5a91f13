package multiverse.roles.login;

import com.google.protobuf.MessageLite;
import java.util.concurrent.CompletableFuture;
import multiverse.edge.link.Link;
import multiverse.edge.link.LinkAcceptor;
import multiverse.edge.link.LinkHandler;
import multiverse.game.accounts.AccountSettings;
import multiverse.game.accounts.Hashers;
import multiverse.game.accounts.WorldList;
import multiverse.platform.role.Loop;
import multiverse.platform.role.Role;
import multiverse.platform.role.RoleContext;
import multiverse.protocol.Reason;
import multiverse.settings.SettingException;
import multiverse.wire.MessageType;

/** The master service alone, for several worlds. All that it shares with them is a key. */
public final class MasterRole implements Role, LinkAcceptor {
  private final LoginContext loginContext;

  public MasterRole(RoleContext context, Hashers hashers) {
    WorldList worlds = context.settings().get(AccountSettings.MASTER_WORLDS);
    if (worlds.logins().isEmpty() || !context.settings().isSet(AccountSettings.MASTER_KEY)) {
      throw new SettingException(
          "a master needs %s, such as sampleworld=localhost:5040, and the same %s as those worlds"
              .formatted(AccountSettings.MASTER_WORLDS.key(), AccountSettings.MASTER_KEY.key()));
    }
    loginContext =
        LoginContext.of(
            "the master", context, new PasswordService(context, hashers, () -> worlds, false));
  }

  @Override
  public CompletableFuture<Void> start() {
    return CompletableFuture.runAsync(loginContext.master()::start, loop());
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
                + " is not expected here: this is a master's port, which takes one AUTHENTICATE");
      }
    };
  }
}
