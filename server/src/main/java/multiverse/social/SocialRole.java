package multiverse.social;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import multiverse.messages.Member;
import multiverse.places.Places;
import multiverse.places.WorldSource;
import multiverse.runtime.Role;
import multiverse.runtime.RoleContext;
import multiverse.social.desk.Desk;
import multiverse.social.desk.SocialMXBean;
import multiverse.social.friends.Friends;
import multiverse.social.inventory.Shop;
import multiverse.social.lobby.Lobby;
import multiverse.social.match.Matchmaking;
import multiverse.social.party.Parties;

/** Serves its share of the players. It holds nothing that the proxies or the store do not. */
public final class SocialRole implements Role {
  /** Time for the proxies to hear of a change of phase, and to act on it. */
  private static final long NOTICE_MS = 200;

  private static final long LAST_REPLIES_MS = 3000;

  private final RoleContext context;
  private final Desk desk;
  private final Places places;
  private final Map<String, Object> serviceBeans = new LinkedHashMap<>();

  public SocialRole(RoleContext context, WorldSource source) {
    this.context = context;
    desk = new Desk(context);
    places = new Places(context, source);
    Shop shop = new Shop(desk, places);
    desk.add(shop);
    serviceBeans.put("Inventory", shop.mbean());
    serviceBeans.put("Lobby", new Lobby(desk).mbean());
    serviceBeans.put("Friends", new Friends(desk).mbean());
    serviceBeans.put("Parties", new Parties(desk).mbean());
    serviceBeans.put("Matches", new Matchmaking(desk, places).mbean());
    desk.add(new Absentees(desk, places));
  }

  @Override
  public CompletableFuture<Void> start() {
    CompletableFuture<Void> serving = new CompletableFuture<>();
    context
        .loop()
        .execute(
            () -> {
              places.start(() -> {});
              desk.start();
              // Meanwhile the proxies say who is online.
              once(
                  desk.changes()::isFollowing,
                  () -> {
                    if (desk.roster().phase() == Member.Phase.STARTING) {
                      desk.roster().enter(Member.Phase.SERVING);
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
              desk.roster().enter(Member.Phase.DRAINING);
              long deadlineMs = context.clock().nowMs() + LAST_REPLIES_MS;
              once(
                  () -> desk.isIdle() || context.clock().nowMs() >= deadlineMs,
                  () -> drained.complete(null));
            });
    return drained;
  }

  @Override
  public CompletableFuture<Void> stop() {
    return drain().thenRunAsync(() -> desk.roster().enter(Member.Phase.STOPPED), context.loop());
  }

  @Override
  public SocialMXBean mbean() {
    return desk.mbean();
  }

  /** The MBeans of its services, by plugin name. */
  public Map<String, Object> serviceBeans() {
    return serviceBeans;
  }

  private void once(BooleanSupplier condition, Runnable action) {
    context
        .loop()
        .schedule(
            NOTICE_MS,
            () -> {
              if (condition.getAsBoolean()) {
                action.run();
              } else {
                once(condition, action);
              }
            });
  }
}
