package multiverse.roles.world.hooks;

import java.util.Collection;
import java.util.List;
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
import multiverse.cluster.reliable.GroupRequest;
import multiverse.cluster.territory.TerritoryWatch;
import multiverse.game.hooks.Declined;
import multiverse.platform.role.RoleContext;
import multiverse.protocol.Datum;
import multiverse.protocol.Extension;

/**
 * Sends scripts' searches and calls to all world managers, this one included, so that they behave
 * the same wherever the entities are. They fail with Declined.
 */
public final class RemoteCalls {
  private static final long RETRY_MS = 250;

  /** Outlasts a failover. */
  static final long LIFETIME_MS = 15_000;

  /** An entity that is being spawned or handed off is nowhere for a moment. */
  private static final long ABSENCE_MS = 1000;

  /** When a world manager has gone, its entities are nowhere until they are admitted again. */
  private static final long FAILOVER_MS = 10_000;

  private static final int MAX_OPEN = 10_000;

  /** One search or call, until it is answered. */
  private final class Open {
    final RemoteRequest message;
    final GroupRequest<RemoteAnswer> request =
        new GroupRequest<>(context.loop(), () -> territory.current().managers());
    final CompletableFuture<Collection<RemoteAnswer>> result = new CompletableFuture<>();

    /** When a world manager last said that it has the entity, or else when it was asked. */
    long presentMs = context.clock().nowMs();

    Open(RemoteRequest message) {
      this.message = message;
    }

    void send() {
      if (message.hasCall()) {
        long nowMs = context.clock().nowMs();
        long oid = message.getCall().getSubject();
        if (isBeingSpawned.test(oid)) {
          presentMs = nowMs;
        }
        if (nowMs - presentMs >= ABSENCE_MS
            && nowMs >= failoverEndMs
            && request.missing().isEmpty()) {
          fail("There is no entity with the OID " + oid);
          return;
        }
        // The entity may have arrived since those world managers said that they lack it.
        request.answers().clear();
      }
      context
          .bus()
          .publish(
              Topics.REMOTE_REQUESTS, message.toBuilder().setOldestOpen(open.firstKey()).build());
    }

    void onAnswer(RemoteAnswer answer) {
      if (answer.getOutcome().hasRefusal()) {
        fail(answer.getOutcome().getRefusal());
      } else if (answer.getOutcome().hasAnswer()) {
        remove().complete(List.of(answer));
      } else if (answer.hasOutcome()) {
        presentMs = context.clock().nowMs();
      } else if (message.hasSearch()) {
        request.onAnswer(answer.getManager(), answer);
      } else {
        request.answers().put(answer.getManager(), answer);
      }
    }

    void onEnd() {
      if (request.hasTimedOut()) {
        fail("No answer came in " + LIFETIME_MS / 1000 + " s");
      } else {
        request.answers().keySet().retainAll(territory.current().managers());
        remove().complete(request.answers().values());
      }
    }

    void fail(String reason) {
      remove().completeExceptionally(new Declined(reason));
    }

    CompletableFuture<Collection<RemoteAnswer>> remove() {
      request.cancel();
      open.remove(message.getId());
      return result;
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
  private boolean closed;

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
    if (asked != null) {
      asked.onAnswer(answer);
    }
  }

  public void onTerritoryChange() {
    if (!territory.current().managers().containsAll(managers)) {
      failoverEndMs = context.clock().nowMs() + FAILOVER_MS;
    }
    managers = territory.current().managers();
  }

  /** From now on nothing is repeated, and nothing times out. */
  public void close() {
    closed = true;
    open.values().forEach(asked -> asked.request.cancel());
  }

  private CompletableFuture<Collection<RemoteAnswer>> ask(RemoteRequest.Builder message) {
    if (open.size() >= MAX_OPEN) {
      throw new IllegalStateException(MAX_OPEN + " searches and calls await answers already");
    }
    long deadlineMs = context.clock().nowMs() + LIFETIME_MS;
    Open asked =
        new Open(message.setAsker(managerId).setId(++lastId).setDeadlineMs(deadlineMs).build());
    open.put(lastId, asked);
    asked.request.start(LIFETIME_MS, RETRY_MS, asked::send, asked::onEnd);
    if (closed) {
      asked.request.cancel();
    }
    return asked.result;
  }
}
