package multiverse.roles.social.dispatch;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;

/**
 * Caches one kind of stored state, such as parties, for the players whose home this role is. It
 * reads many players at a time, so that a burst of logins costs few queries.
 */
public final class StateCache<T> implements Service {
  private static final int MAX_PLAYERS_PER_READ = 256;
  private static final long RETRY_MS = 500;

  private final SocialDispatcher dispatcher;
  private final String subject;
  private final T empty;
  private final BiFunction<Handle, List<Long>, Map<Long, T>> reader;
  private final BiConsumer<OnlinePlayer, T> onChange;
  private final Map<OnlinePlayer, T> known = new HashMap<>();

  /** The players whose state must be read, each with the actions to run afterwards. */
  private final Map<OnlinePlayer, List<Runnable>> stale = new LinkedHashMap<>();

  private boolean reading;

  /**
   * {@code empty} is the state that a new client assumes, and that {@code reader} may leave out.
   */
  public StateCache(
      SocialDispatcher dispatcher,
      String subject,
      T empty,
      BiFunction<Handle, List<Long>, Map<Long, T>> reader,
      BiConsumer<OnlinePlayer, T> onChange) {
    this.dispatcher = dispatcher;
    this.subject = subject;
    this.empty = empty;
    this.reader = reader;
    this.onChange = onChange;
  }

  @Override
  public void start() {
    dispatcher.changes().watch(subject, player -> refresh(player, () -> {}));
  }

  @Override
  public void onHome(OnlinePlayer player) {
    if (player.isFresh()) {
      known.put(player, empty);
    }
    refresh(player, () -> {});
  }

  @Override
  public void onHomeLost(OnlinePlayer player) {
    known.remove(player);
  }

  public T of(OnlinePlayer player) {
    return known.getOrDefault(player, empty);
  }

  /** Makes a change as {@link Call#inStore} does, and replies once the caller has been shown it. */
  public void change(Call call, Consumer<Handle> work, Runnable onCommit) {
    call.inStore(
        call.request().getBodyCase().name().toLowerCase(Locale.ROOT),
        db -> {
          work.accept(db);
          return true;
        },
        done -> {
          onCommit.run();
          refresh(call.player(), call::reply);
          dispatcher.changes().hint();
        });
  }

  /** {@code then} runs after a read that began later than this call. */
  public void refresh(OnlinePlayer player, Runnable then) {
    stale.computeIfAbsent(player, unused -> new ArrayList<>(1)).add(then);
    if (!reading) {
      reading = true;
      dispatcher.context().loop().execute(this::readStale);
    }
  }

  private void readStale() {
    Map<OnlinePlayer, List<Runnable>> batch = new LinkedHashMap<>();
    for (OnlinePlayer player : stale.keySet().stream().limit(MAX_PLAYERS_PER_READ).toList()) {
      batch.put(player, Objects.requireNonNull(stale.remove(player)));
    }
    reading = !batch.isEmpty();
    if (reading) {
      read(batch);
    }
  }

  private void read(Map<OnlinePlayer, List<Runnable>> batch) {
    List<Long> oids = batch.keySet().stream().map(OnlinePlayer::oid).toList();
    dispatcher
        .context()
        .readStore(
            "read_" + subject,
            db -> reader.apply(db, oids),
            found -> {
              dispatcher.context().loop().execute(this::readStale);
              batch.forEach(
                  (player, waiting) -> {
                    adopt(player, found.getOrDefault(player.oid(), empty));
                    waiting.forEach(Runnable::run);
                  });
            },
            failure -> dispatcher.context().loop().schedule(RETRY_MS, () -> read(batch)));
  }

  private void adopt(OnlinePlayer player, T state) {
    if (player.isHome() && !state.equals(known.put(player, state))) {
      onChange.accept(player, state);
    }
  }
}
