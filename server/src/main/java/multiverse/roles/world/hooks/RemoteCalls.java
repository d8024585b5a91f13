package multiverse.roles.world.hooks;

import java.util.ArrayList;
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
import multiverse.platform.bus.Bus;
import multiverse.platform.role.RoleContext;
import multiverse.protocol.Datum;
import multiverse.protocol.Extension;
import org.jspecify.annotations.Nullable;

/**
 * Sends scripts' searches and calls to the world managers that may have the entities, and answers
 * theirs. They fail with Declined.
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

  static final String NO_ANSWER = "No answer came in " + LIFETIME_MS / 1000 + " s";
  public static final String NO_ENTITY = "There is no entity with the OID ";

  /** One search or call, until it is answered. */
  private final class Open {
    final RemoteRequest message;
    final GroupRequest<RemoteAnswer> request = new GroupRequest<>(context.loop(), this::asked);
    final CompletableFuture<Collection<RemoteAnswer>> result = new CompletableFuture<>();

    /** When a world manager last said that it has the entity, or else when it was asked. */
    long presentMs = context.clock().nowMs();

    Open(RemoteRequest message) {
      this.message = message;
    }

    Collection<String> asked() {
      return message.hasSearch()
          ? scope.managersFor(message.getSearch())
          : territory.current().managers();
    }

    void send() {
      if (message.hasCall()) {
        long nowMs = context.clock().nowMs();
        long oid = message.getCall().getSubject();
        if (isBeingSpawned.test(oid)) {
          presentMs = nowMs;
        }
        if (hasBeenAbsentSince(presentMs) && request.missing().isEmpty()) {
          fail(NO_ENTITY + oid);
          return;
        }
        // The entity may have arrived since those world managers said that they lack it.
        request.answers().clear();
      }
      RemoteRequest current = message.toBuilder().setOldestOpen(open.firstKey()).build();
      asked().forEach(manager -> context.bus().publish(Topics.remoteRequests(manager), current));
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
        fail(NO_ANSWER);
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

  /** A search for one entity, which is repeated while that may be on its way to an owner. */
  private final class LookUp {
    final Search search;
    final CompletableFuture<List<Match>> result = new CompletableFuture<>();
    final long askedMs = context.clock().nowMs();
    long presentMs = askedMs;

    LookUp(Search search) {
      this.search = search;
    }

    void attempt() {
      List<Match> here = entitySearch.answer(search).getMatchesList();
      if (!here.isEmpty() && !here.get(0).getFrozen()) {
        result.complete(here);
      } else if (!closed) {
        var unused =
            CompletableFuture.completedFuture(search)
                .thenCompose(RemoteCalls.this::search)
                .whenComplete(this::onAnswer);
      }
    }

    void onAnswer(List<Match> matches, @Nullable Throwable failure) {
      long nowMs = context.clock().nowMs();
      if (isBeingSpawned.test(search.getOnlyOids(0))) {
        presentMs = nowMs;
      }
      if (failure != null) {
        result.completeExceptionally(failure);
      } else if (!matches.isEmpty() || hasBeenAbsentSince(presentMs)) {
        result.complete(matches);
      } else if (nowMs - askedMs >= LIFETIME_MS) {
        result.completeExceptionally(new Declined(NO_ANSWER));
      } else {
        context.loop().schedule(RETRY_MS, this::attempt);
      }
    }
  }

  private final RoleContext context;
  private final String managerId;
  private final TerritoryWatch territory;
  private final SearchScope scope;
  private final EntitySearch entitySearch;
  private final CallReceiver receiver;
  private final LongPredicate isBeingSpawned;
  private final List<Bus.Subscription> subscriptions = new ArrayList<>();
  private final NavigableMap<Long, Open> open = new TreeMap<>();
  private List<String> managers;
  private long failoverEndMs;
  private long lastId;
  private int waitingLookUps;
  private boolean closed;

  RemoteCalls(
      RoleContext context,
      String managerId,
      TerritoryWatch territory,
      SearchScope scope,
      EntitySearch entitySearch,
      CallReceiver receiver,
      LongPredicate isBeingSpawned) {
    this.scope = scope;
    this.entitySearch = entitySearch;
    this.receiver = receiver;
    this.isBeingSpawned = isBeingSpawned;
    this.context = context;
    this.managerId = managerId;
    this.territory = territory;
    managers = territory.current().managers();
  }

  public void start() {
    Bus bus = context.bus();
    subscriptions.add(bus.subscribe(Topics.remoteRequests(managerId), this::onRequest));
    subscriptions.add(bus.subscribe(Topics.remoteAnswers(managerId), this::onAnswer));
    subscriptions.add(bus.subscribe(Topics.STRAYS, scope::onStrays));
  }

  /** It is answered at once if no other world manager can have a match. */
  public CompletableFuture<List<Match>> search(Search search) {
    Collection<String> asked = scope.managersFor(search);
    if (asked.size() == 1 && asked.contains(managerId)) {
      RemoteAnswer.Builder here = entitySearch.answer(search);
      if (!here.hasOutcome() && here.getMatchesList().stream().noneMatch(Match::getFrozen)) {
        return CompletableFuture.completedFuture(here.getMatchesList());
      }
    }
    return searchOverBus(search);
  }

  /** Gives no match only once the entity has been nowhere for as long as a call would wait. */
  public CompletableFuture<List<Match>> lookUp(long oid) {
    requireRoom(openCount());
    LookUp lookUp = new LookUp(Search.newBuilder().addOnlyOids(oid).setLimit(1).build());
    waitingLookUps++;
    lookUp.attempt();
    return lookUp.result.whenComplete((matches, failure) -> waitingLookUps--);
  }

  /** Those that were found frozen are looked up again, in case they have a new owner by now. */
  private CompletableFuture<List<Match>> searchOverBus(Search search) {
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

  CompletableFuture<Datum> call(Extension call, long playerOid) {
    return ask(RemoteRequest.newBuilder().setCall(call).setPlayerOid(playerOid))
        .thenApply(answers -> answers.iterator().next().getOutcome().getAnswer());
  }

  int openCount() {
    return open.size() + waitingLookUps;
  }

  void sweep() {
    scope.sweep();
  }

  static void requireRoom(int openCount) {
    if (openCount >= MAX_OPEN) {
      throw new IllegalStateException(MAX_OPEN + " searches and calls await answers already");
    }
  }

  private boolean hasBeenAbsentSince(long presentMs) {
    long nowMs = context.clock().nowMs();
    return nowMs - presentMs >= ABSENCE_MS && nowMs >= failoverEndMs;
  }

  private void onRequest(RemoteRequest request) {
    if (context.clock().nowMs() > request.getDeadlineMs()) {
      return;
    }
    if (request.hasSearch()) {
      reply(request, entitySearch.answer(request.getSearch()));
    } else {
      receiver.take(
          request,
          outcome ->
              reply(
                  request,
                  outcome == null
                      ? RemoteAnswer.newBuilder()
                      : RemoteAnswer.newBuilder().setOutcome(outcome)));
    }
  }

  private void reply(RemoteRequest request, RemoteAnswer.Builder answer) {
    context
        .bus()
        .publish(
            Topics.remoteAnswers(request.getAsker()),
            answer.setManager(managerId).setId(request.getId()).build());
  }

  private void onAnswer(RemoteAnswer answer) {
    Open asked = open.get(answer.getId());
    if (asked != null) {
      asked.onAnswer(answer);
    }
  }

  public void onTerritoryChange() {
    scope.onTerritoryChange();
    if (!territory.current().managers().containsAll(managers)) {
      failoverEndMs = context.clock().nowMs() + FAILOVER_MS;
    }
    managers = territory.current().managers();
  }

  /** From now on nothing is repeated, and nothing times out. */
  public void close() {
    closed = true;
    subscriptions.forEach(Bus.Subscription::cancel);
    open.values().forEach(asked -> asked.request.cancel());
  }

  private CompletableFuture<Collection<RemoteAnswer>> ask(RemoteRequest.Builder message) {
    requireRoom(open.size());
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
