package multiverse.roles.social;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import multiverse.cluster.messages.Member;
import multiverse.game.instances.WorldSource;
import multiverse.game.instances.WorldTemplates;
import multiverse.platform.role.Role;
import multiverse.platform.role.RoleContext;
import multiverse.roles.social.blocking.Blocking;
import multiverse.roles.social.dispatch.SocialDispatcher;
import multiverse.roles.social.friends.Friends;
import multiverse.roles.social.inventory.Shop;
import multiverse.roles.social.lobby.Lobby;
import multiverse.roles.social.match.Matchmaking;
import multiverse.roles.social.party.Parties;

/**
 * Serves its share of the players. All of its state can be rebuilt from the proxies and the store.
 */
public final class SocialRole implements Role {
  /** Time for the proxies to hear of a change of phase, and to act on it. */
  private static final long NOTICE_MS = 200;

  private static final long LAST_REPLIES_MS = 3000;

  private final RoleContext context;
  private final SocialDispatcher dispatcher;
  private final WorldTemplates templates;
  private final Map<String, Object> serviceBeans = new LinkedHashMap<>();

  public SocialRole(RoleContext context, WorldSource source) {
    this.context = context;
    dispatcher = new SocialDispatcher(context);
    templates = new WorldTemplates(context, source);
    Shop shop = new Shop(dispatcher, templates);
    dispatcher.add(shop);
    serviceBeans.put("Inventory", shop);
    serviceBeans.put("Lobby", new Lobby(dispatcher).mbean());
    serviceBeans.put("Friends", new Friends(dispatcher));
    serviceBeans.put("Blocking", new Blocking(dispatcher));
    serviceBeans.put("Parties", new Parties(dispatcher));
    serviceBeans.put("Matches", new Matchmaking(dispatcher, templates).mbean());
    dispatcher.add(new AbsenceSweep(dispatcher, templates));
  }

  @Override
  public CompletableFuture<Void> start() {
    CompletableFuture<Void> serving = new CompletableFuture<>();
    context
        .loop()
        .execute(
            () -> {
              templates.start(this::shareStartingInventory, change -> {});
              shareStartingInventory();
              dispatcher.start();
              // Meanwhile the proxies say who is online.
              runWhen(
                  dispatcher.changes()::isFollowing,
                  () -> {
                    if (dispatcher.membership().phase() == Member.Phase.STARTING) {
                      dispatcher.membership().enter(Member.Phase.SERVING);
                    }
                    serving.complete(null);
                  });
            });
    return serving;
  }

  @Override
  public CompletableFuture<Void> drain() {
    CompletableFuture<Void> drained = new CompletableFuture<>();
    context
        .loop()
        .execute(
            () -> {
              dispatcher.membership().enter(Member.Phase.DRAINING);
              long deadlineMs = context.clock().nowMs() + LAST_REPLIES_MS;
              runWhen(
                  () -> dispatcher.isIdle() || context.clock().nowMs() >= deadlineMs,
                  () -> drained.complete(null));
            });
    return drained;
  }

  @Override
  public CompletableFuture<Void> stop() {
    return drain()
        .thenRunAsync(() -> dispatcher.membership().enter(Member.Phase.STOPPED), context.loop());
  }

  @Override
  public Object mbean() {
    return dispatcher.mbean();
  }

  /** The MBeans of its services, by plugin name. */
  public Map<String, Object> serviceBeans() {
    return serviceBeans;
  }

  private void shareStartingInventory() {
    dispatcher.shareStartingInventory(templates.world().catalogue().starter());
  }

  private void runWhen(BooleanSupplier condition, Runnable action) {
    context
        .loop()
        .schedule(
            NOTICE_MS,
            () -> {
              if (condition.getAsBoolean()) {
                action.run();
              } else {
                runWhen(condition, action);
              }
            });
  }
}
