package multiverse.roles.world.hooks;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import multiverse.cluster.messages.Match;
import multiverse.cluster.messages.RemoteAnswer;
import multiverse.cluster.messages.RemoteRequest;
import multiverse.cluster.messages.Search;
import multiverse.cluster.messages.Topics;
import multiverse.cluster.territory.TerritoryWatch;
import multiverse.game.hooks.Declined;
import multiverse.platform.role.RoleContext;
import multiverse.protocol.Datum;
import multiverse.protocol.Extension;

/**
 * Puts scripts' searches and calls to all world managers, this one included, so that they behave
 * the same wherever the entities are. They fail with Declined.
 */
public final class RemoteCalls {
  public static final long RETRY_MS = 250;

  /** Outlasts a failover. */
  static final long LIFETIME_MS = 15_000;

  /** An entity that is being spawned or handed off is nowhere for a moment. */
  private static final long ABSENCE_MS = 1000;

  /** Those of a world manager that has gone are nowhere until their controllers admit them. */
  private static final long FAILOVER_MS = 10_000;

  private static final int MAX_OPEN = 10_000;

  private static final class Open {
    final RemoteRequest remoteRequest;
    final long askedMs;
    final Map<String, RemoteAnswer> answers = new TreeMap<>();
    final CompletableFuture<Collection<RemoteAnswer>> settled = new CompletableFuture<>();

    /** When a world manager last said that it has the entity, or else when it was asked. */
    long presentMs;

    Open(RemoteRequest remoteRequest, long askedMs) {
      presentMs = askedMs;
      this.remoteRequest = remoteRequest;
      this.askedMs = askedMs;
    }
  }

  private final RoleContext context;
  private final String managerId;
  private final TerritoryWatch territory;
  private final LongPredicate isBeingSpawned;
  private final NavigableMap<Long, Open> open = new TreeMap<>();
  private List<String> managers;
  private long failoverEndMs;
  private long lastId;

  RemoteCalls(
      RoleContext context,
      String managerId,
      TerritoryWatch territory,
      LongPredicate isBeingSpawned) {
    this.isBeingSpawned = isBeingSpawned;
    this.context = context;
    this.managerId = managerId;
    this.territory = territory;
    managers = territory.current().managers();
  }

  /** Those that were found frozen are looked up again, in case they have a new owner by now. */
  public CompletableFuture<List<Match>> search(Search search) {
    return ask(RemoteRequest.newBuilder().setSearch(search))
        .thenCompose(
            answers -> {
              List<Match> found = EntitySearch.newest(answers);
              List<Long> frozen =
                  found.stream()
                      .filter(Match::getFrozen)
                      .map(match -> match.getAppearance().getOid())
                      .toList();
              if (frozen.isEmpty()) {
                return CompletableFuture.completedFuture(found.stream());
              }
              return ask(RemoteRequest.newBuilder()
                      .setSearch(search.toBuilder().addAllOnlyOids(frozen)))
                  .thenApply(
                      again ->
                          Stream.concat(
                              found.stream().filter(match -> !match.getFrozen()),
                              EntitySearch.newest(again).stream()));
            })
        .thenApply(matches -> EntitySearch.nearest(search, matches));
  }

  public CompletableFuture<Datum> call(Extension call, long playerOid) {
    return ask(RemoteRequest.newBuilder().setCall(call).setPlayerOid(playerOid))
        .thenApply(answers -> answers.iterator().next().getOutcome().getAnswer());
  }

  int openCount() {
    return open.size();
  }

  public void onAnswer(RemoteAnswer answer) {
    Open asked = open.get(answer.getId());
    if (asked == null) {
      return;
    }
    if (answer.getOutcome().hasRefusal()) {
      fail(asked, answer.getOutcome().getRefusal());
    } else if (answer.getOutcome().hasAnswer()) {
      settle(asked, List.of(answer));
    } else if (answer.hasOutcome()) {
      asked.presentMs = context.clock().nowMs();
    } else {
      asked.answers.put(answer.getManager(), answer);
      if (asked.remoteRequest.hasSearch() && allAnswered(asked)) {
        asked.answers.keySet().retainAll(territory.current().managers());
        settle(asked, asked.answers.values());
      }
    }
  }

  public void retry() {
    long nowMs = context.clock().nowMs();
    if (!territory.current().managers().containsAll(managers)) {
      failoverEndMs = nowMs + FAILOVER_MS;
    }
    managers = territory.current().managers();
    for (Open asked : List.copyOf(open.values())) {
      boolean isCall = asked.remoteRequest.hasCall();
      if (isCall && isBeingSpawned.test(asked.remoteRequest.getCall().getSubject())) {
        asked.presentMs = nowMs;
      }
      if (isCall
          && nowMs - asked.presentMs >= ABSENCE_MS
          && nowMs >= failoverEndMs
          && allAnswered(asked)) {
        fail(
            asked, "There is no entity with the OID " + asked.remoteRequest.getCall().getSubject());
      } else if (nowMs >= asked.remoteRequest.getDeadlineMs()) {
        fail(asked, "No answer came in " + LIFETIME_MS / 1000 + " s");
      } else if (nowMs - asked.askedMs >= RETRY_MS) {
        if (isCall) {
          asked.answers.clear();
        }
        send(asked);
      }
    }
  }

  private CompletableFuture<Collection<RemoteAnswer>> ask(RemoteRequest.Builder remoteRequest) {
    if (open.size() >= MAX_OPEN) {
      throw new IllegalStateException(MAX_OPEN + " searches and calls await answers already");
    }
    long nowMs = context.clock().nowMs();
    Open asked =
        new Open(
            remoteRequest
                .setAsker(managerId)
                .setId(++lastId)
                .setDeadlineMs(nowMs + LIFETIME_MS)
                .build(),
            nowMs);
    open.put(lastId, asked);
    send(asked);
    return asked.settled;
  }

  private void send(Open asked) {
    context
        .bus()
        .publish(
            Topics.REMOTE_REQUESTS,
            asked.remoteRequest.toBuilder().setOldestOpen(open.firstKey()).build());
  }

  private boolean allAnswered(Open asked) {
    return asked.answers.keySet().containsAll(territory.current().managers());
  }

  private void settle(Open asked, Collection<RemoteAnswer> answers) {
    open.remove(asked.remoteRequest.getId());
    asked.settled.complete(answers);
  }

  private void fail(Open asked, String reason) {
    open.remove(asked.remoteRequest.getId());
    asked.settled.completeExceptionally(new Declined(reason));
  }
}
