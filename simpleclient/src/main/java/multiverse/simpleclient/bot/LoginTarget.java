package multiverse.simpleclient.bot;

import java.net.InetSocketAddress;
import java.util.List;
import multiverse.protocol.WorldAccess;

/** Which master and which login a bot uses, and its token. It outlasts the bot's sessions. */
final class LoginTarget {
  private final BotOptions options;
  private final int botId;
  private List<InetSocketAddress> logins;
  private int masterTurn;
  private int loginTurn;
  private String token = "";
  private long tokenGoodUntilNanos;

  LoginTarget(BotOptions options, int botId) {
    this.options = options;
    logins = List.of(options.login);
    this.botId = botId;
    masterTurn = botId;
  }

  InetSocketAddress master() {
    List<InetSocketAddress> masters = options.master.addresses();
    return masters.get(Math.floorMod(masterTurn, masters.size()));
  }

  InetSocketAddress login() {
    return logins.get(Math.floorMod(loginTurn, logins.size()));
  }

  /** Returns false if every master has now failed since the bot began. */
  boolean tryAnotherMaster() {
    return ++masterTurn - botId < options.master.addresses().size();
  }

  /** Returns false if every login has now failed since the master named them. */
  boolean tryAnotherLogin() {
    return ++loginTurn < logins.size();
  }

  /** Returns false if none of the logins speaks the bot's transport. */
  boolean take(WorldAccess access) {
    String masterHost = master().getHostString();
    List<InetSocketAddress> usable =
        access.getLoginsList().stream()
            .map(
                login ->
                    InetSocketAddress.createUnresolved(
                        login.getHost().isEmpty() ? masterHost : login.getHost(),
                        options.transport.loginPort(login)))
            .map(options.master.loginAddress())
            .filter(address -> address.getPort() != 0)
            .toList();
    if (usable.isEmpty()) {
      return false;
    }
    logins = usable;
    loginTurn = 0;
    token = access.getToken();
    tokenGoodUntilNanos = System.nanoTime() + access.getLifetimeMs() * 1_000_000L / 2;
    return true;
  }

  /** A retry uses the token again, which spares a busy master another hash. */
  boolean hasFreshToken() {
    return !token.isEmpty() && System.nanoTime() - tokenGoodUntilNanos < 0;
  }

  String token() {
    return token;
  }

  void forgetToken() {
    token = "";
  }
}
