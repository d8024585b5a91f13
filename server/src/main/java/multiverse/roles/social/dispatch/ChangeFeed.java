package multiverse.roles.social.dispatch;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import multiverse.cluster.messages.ChangesHint;
import multiverse.cluster.messages.Topics;
import multiverse.game.changes.ChangeTable;
import multiverse.platform.role.RoleContext;
import org.jspecify.annotations.Nullable;

/**
 * Reads the new rows of {@link ChangeTable} each second, and at once when a role has added some.
 */
public final class ChangeFeed {
  private static final long POLL_MS = 1000;

  private final RoleContext context;
  private final LongFunction<@Nullable OnlinePlayer> online;
  private final Map<String, Consumer<OnlinePlayer>> watchers = new HashMap<>();
  private @Nullable String place;
  private boolean reading;
  private boolean hinted;

  ChangeFeed(RoleContext context, LongFunction<@Nullable OnlinePlayer> online) {
    this.context = context;
    this.online = online;
  }

  /** The watcher hears of changes to the players whose home this role is. */
  public void watch(String subject, Consumer<OnlinePlayer> watcher) {
    watchers.put(subject, watcher);
  }

  /** Makes every social role read now. Call it after a commit that added to the table. */
  public void hint() {
    context.bus().publish(Topics.SOCIAL_CHANGES, ChangesHint.getDefaultInstance());
  }

  /** False until it has first read the table. Changes before that are not reported. */
  public boolean isFollowing() {
    return place != null;
  }

  void start() {
    context.bus().subscribe(Topics.SOCIAL_CHANGES, hint -> read());
    context.loop().every(POLL_MS, this::read);
    read();
  }

  private void read() {
    hinted = reading;
    if (reading) {
      return;
    }
    reading = true;
    String from = place;
    context.readStore(
        "changes", db -> ChangeTable.since(db, from), this::adopt, failure -> reading = false);
  }

  private void adopt(ChangeTable.News news) {
    reading = false;
    place = news.place();
    for (ChangeTable.Change change : news.changes()) {
      OnlinePlayer player = online.apply(change.oid());
      Consumer<OnlinePlayer> watcher = watchers.get(change.subject());
      if (player != null && player.isHome() && watcher != null) {
        watcher.accept(player);
      }
    }
    if (hinted) {
      read();
    }
  }
}
