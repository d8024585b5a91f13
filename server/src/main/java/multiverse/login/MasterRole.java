package multiverse.login;

import com.google.protobuf.MessageLite;
import java.util.concurrent.CompletableFuture;
import multiverse.accounts.AccountSettings;
import multiverse.accounts.Hashers;
import multiverse.accounts.WorldList;
import multiverse.link.Link;
import multiverse.link.LinkAcceptor;
import multiverse.link.LinkHandler;
import multiverse.protocol.Reason;
import multiverse.runtime.Loop;
import multiverse.runtime.Role;
import multiverse.runtime.RoleContext;
import multiverse.settings.SettingException;
import multiverse.wire.MessageType;

/** The master service alone, for several worlds. All that it shares with them is a key. */
public final class MasterRole implements Role, LinkAcceptor {
  private final Reception reception;

  public MasterRole(RoleContext context, Hashers hashers) {
    WorldList worlds = context.settings().get(AccountSettings.MASTER_WORLDS);
    if (worlds.logins().isEmpty() || !context.settings().isSet(AccountSettings.MASTER_KEY)) {
      throw new SettingException(
          "a master needs %s, such as sampleworld=localhost:5040, and the same %s as those worlds"
              .formatted(AccountSettings.MASTER_WORLDS.key(), AccountSettings.MASTER_KEY.key()));
    }
    reception =
        Reception.of("the master", context, new MasterDesk(context, hashers, () -> worlds, false));
  }

  @Override
  public CompletableFuture<Void> start() {
    return CompletableFuture.runAsync(reception.master()::start, loop());
  }

  @Override
  public CompletableFuture<Void> drain() {
    return CompletableFuture.completedFuture(null);
  }

  @Override
  public CompletableFuture<Void> stop() {
    return CompletableFuture.completedFuture(null);
  }

  /** Its connections and traffic. */
  @Override
  public LoginMXBean mbean() {
    return reception.figures();
  }

  public MasterMXBean masterMbean() {
    return reception.master().figures;
  }

  @Override
  public Loop loop() {
    return reception.context().loop();
  }

  @Override
  public LinkHandler accept(Link link) {
    return new Dialogue(reception, link) {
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
