package multiverse.world;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import multiverse.cluster.TerritoryWatch;
import multiverse.messages.Inquiry;
import multiverse.messages.InquiryAnswer;
import multiverse.messages.Match;
import multiverse.messages.Search;
import multiverse.messages.Topics;
import multiverse.protocol.Datum;
import multiverse.protocol.Extension;
import multiverse.rules.Declined;
import multiverse.runtime.RoleContext;

/**
 * Puts scripts' searches and calls to all world managers, this one included, so that they behave
 * the same wherever the entities are. They fail with Declined.
 */
final class Inquiries {
  static final long RETRY_MS = 250;

  /** Outlasts a failover. */
  static final long LIFETIME_MS = 15_000;

  /** An entity that is being spawned or taken over is nowhere for a moment. */
  private static final long ABSENCE_MS = 1000;

  private static final int MAX_OPEN = 10_000;

  private static final class Open {
    final Inquiry inquiry;
    final long askedMs;
    final Map<String, InquiryAnswer> answers = new TreeMap<>();
    final CompletableFuture<Collection<InquiryAnswer>> settled = new CompletableFuture<>();

    Open(Inquiry inquiry, long askedMs) {
      this.inquiry = inquiry;
      this.askedMs = askedMs;
    }
  }

  private final RoleContext context;
  private final String managerId;
  private final TerritoryWatch territory;
  private final NavigableMap<Long, Open> open = new TreeMap<>();
  private long lastId;

  Inquiries(RoleContext context, String managerId, TerritoryWatch territory) {
    this.context = context;
    this.managerId = managerId;
    this.territory = territory;
  }

  CompletableFuture<List<Match>> search(Search search) {
    return ask(Inquiry.newBuilder().setSearch(search))
        .thenApply(answers -> Finder.merge(search, answers));
  }

  CompletableFuture<Datum> call(Extension call) {
    return ask(Inquiry.newBuilder().setCall(call))
        .thenApply(answers -> answers.iterator().next().getOutcome().getAnswer());
  }

  int openCount() {
    return open.size();
  }

  void onAnswer(InquiryAnswer answer) {
    Open asked = open.get(answer.getId());
    if (asked == null) {
      return;
    }
    if (answer.getOutcome().hasRefusal()) {
      fail(asked, answer.getOutcome().getRefusal());
    } else if (answer.hasOutcome()) {
      settle(asked, List.of(answer));
    } else {
      asked.answers.put(answer.getManager(), answer);
      if (asked.inquiry.hasSearch() && allAnswered(asked)) {
        settle(asked, asked.answers.values());
      }
    }
  }

  void retry() {
    long nowMs = context.clock().nowMs();
    for (Open asked : List.copyOf(open.values())) {
      boolean isCall = asked.inquiry.hasCall();
      if (isCall && nowMs - asked.askedMs >= ABSENCE_MS && allAnswered(asked)) {
        fail(asked, "There is no entity with the OID " + asked.inquiry.getCall().getSubject());
      } else if (nowMs >= asked.inquiry.getDeadlineMs()) {
        fail(asked, "No answer came in " + LIFETIME_MS / 1000 + " s");
      } else if (nowMs - asked.askedMs >= RETRY_MS) {
        if (isCall) {
          asked.answers.clear();
        }
        send(asked);
      }
    }
  }

  private CompletableFuture<Collection<InquiryAnswer>> ask(Inquiry.Builder inquiry) {
    if (open.size() >= MAX_OPEN) {
      throw new IllegalStateException(MAX_OPEN + " searches and calls await answers already");
    }
    long nowMs = context.clock().nowMs();
    Open asked =
        new Open(
            inquiry.setAsker(managerId).setId(++lastId).setDeadlineMs(nowMs + LIFETIME_MS).build(),
            nowMs);
    open.put(lastId, asked);
    send(asked);
    return asked.settled;
  }

  private void send(Open asked) {
    context
        .bus()
        .publish(
            Topics.INQUIRIES, asked.inquiry.toBuilder().setOldestOpen(open.firstKey()).build());
  }

  private boolean allAnswered(Open asked) {
    return asked.answers.keySet().containsAll(territory.current().managers());
  }

  private void settle(Open asked, Collection<InquiryAnswer> answers) {
    open.remove(asked.inquiry.getId());
    asked.settled.complete(answers);
  }

  private void fail(Open asked, String reason) {
    open.remove(asked.inquiry.getId());
    asked.settled.completeExceptionally(new Declined(reason));
  }
}
