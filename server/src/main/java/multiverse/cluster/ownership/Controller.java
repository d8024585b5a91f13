package multiverse.cluster.ownership;

import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import multiverse.cluster.membership.MemberIds;
import multiverse.cluster.messages.EntityState;
import multiverse.cluster.messages.Epoch;
import multiverse.cluster.messages.Input;
import multiverse.cluster.messages.MessageParts;
import multiverse.cluster.messages.Report;
import multiverse.cluster.messages.Reports;
import multiverse.cluster.messages.Request;
import multiverse.cluster.messages.Requests;
import multiverse.cluster.messages.Topics;
import multiverse.cluster.territory.TerritoryWatch;
import multiverse.platform.role.RoleContext;
import multiverse.protocol.Reason;
import org.jspecify.annotations.Nullable;

/**
 * The one place that decides which world manager has an entity during a session. A login, a
 * hand-off and a failover all end in the same step: the controller admits the entity to one world
 * manager, under a new epoch, once no other can still be running it.
 */
public final class Controller {
  /** Requests go out at most this often, so that a busy world manager takes many at each waking. */
  private static final long BATCH_MS = 10;

  private static final long RETRY_SWEEP_MS = 100;
  private static final long PROBE_PERIOD_MS = 10_000;

  private final RoleContext context;
  private final String id;
  private final String memberId;
  private final TerritoryWatch territory;
  private final Long2ObjectMap<ControlledEntity> entities = new Long2ObjectOpenHashMap<>();
  private final Set<ControlledEntity> waiting = new LinkedHashSet<>();
  private final Map<String, List<Request>> outboxes = new TreeMap<>();
  private final List<Request> confirmations = new ArrayList<>();
  private final Map<String, AnswerDelay> answerDelays = new HashMap<>();
  private boolean retryScheduled;
  private boolean flushDue;
  private long flushedMs;

  /** World managers take this controller for dead when {@code memberId} falls silent. */
  public Controller(RoleContext context, String memberId, TerritoryWatch territory) {
    this.context = context;
    this.memberId = memberId;
    this.territory = territory;
    id = MemberIds.fresh(context);
  }

  public void start() {
    context.bus().subscribe(Topics.reports(id), this::onReports);
    territory.onChange(
        () -> {
          List.copyOf(entities.values()).forEach(ControlledEntity::onTerritoryChange);
          answerDelays.keySet().retainAll(territory.current().managers());
        });
    context
        .loop()
        .every(PROBE_PERIOD_MS, () -> entities.values().forEach(ControlledEntity::probeIfQuiet));
  }

  /**
   * Takes an entity over from any earlier session, or starts it from {@code stored} if no world
   * manager knows better. Returns null if a later session has it here already.
   */
  public @Nullable ControlledEntity take(
      EntityState stored, long session, ControlledEntity.Listener listener) {
    long oid = stored.getAppearance().getOid();
    ControlledEntity earlier = entities.get(oid);
    if (earlier != null) {
      if (earlier.session() >= session) {
        return null;
      }
      earlier.end(Reason.SUPERSEDED);
    }
    ControlledEntity entity = new ControlledEntity(this, stored, session, listener);
    entities.put(oid, entity);
    entity.claim();
    return entity;
  }

  /** Takes the entity out of the world, if it is this controller's. */
  public void dismiss(long oid) {
    ControlledEntity entity = entities.get(oid);
    if (entity != null) {
      entity.signal(Input.Signal.LEAVE);
    }
  }

  public int size() {
    return entities.size();
  }

  /** How many entities await an answer from a world manager. */
  public int waitingCount() {
    return waiting.size();
  }

  /** How long the slowest world manager takes to answer at present. */
  public long answerDelayMs() {
    long nowMs = nowMs();
    return answerDelays.values().stream().mapToLong(delay -> delay.latestMs(nowMs)).max().orElse(0);
  }

  AnswerDelay answerDelayOf(String manager) {
    return answerDelays.computeIfAbsent(manager, unused -> new AnswerDelay());
  }

  TerritoryWatch territory() {
    return territory;
  }

  long nowMs() {
    return context.clock().nowMs();
  }

  void setWaiting(ControlledEntity entity, boolean isWaiting) {
    if (isWaiting) {
      waiting.add(entity);
      scheduleRetry();
    } else {
      waiting.remove(entity);
    }
  }

  /** Looks only at the entities that await an answer, and stops when there are none. */
  private void scheduleRetry() {
    if (!retryScheduled && !waiting.isEmpty()) {
      retryScheduled = true;
      context.loop().schedule(RETRY_SWEEP_MS, this::retryWaiting);
    }
  }

  private void retryWaiting() {
    retryScheduled = false;
    scheduleRetry();
    List.copyOf(waiting).forEach(ControlledEntity::retryIfDue);
  }

  void remove(ControlledEntity entity) {
    entities.remove(entity.oid());
    waiting.remove(entity);
  }

  void send(String manager, Request request) {
    outboxes.computeIfAbsent(manager, unused -> new ArrayList<>()).add(request);
    if (!flushDue) {
      flushDue = true;
      long waitMs = Math.min(BATCH_MS, flushedMs + BATCH_MS - nowMs());
      if (waitMs > 0) {
        context.loop().schedule(waitMs, this::flush);
      } else {
        context.loop().execute(this::flush);
      }
    }
  }

  private void flush() {
    flushDue = false;
    flushedMs = nowMs();
    outboxes.forEach(this::publish);
    outboxes.clear();
  }

  /** It goes out with the others for the reports in hand, since hooks are waiting for it. */
  void confirm(Request request) {
    confirmations.add(request);
  }

  private void publish(String manager, List<Request> requests) {
    for (List<Request> part : MessageParts.of(requests, Controller::largeBytes)) {
      context
          .bus()
          .publish(
              Topics.requests(manager),
              Requests.newBuilder()
                  .setController(id)
                  .setMember(memberId)
                  .setSentMs(nowMs())
                  .setTerritoryVersion(territory.highestVersion())
                  .addAllRequests(part)
                  .build());
    }
  }

  private static int largeBytes(Request request) {
    return request.hasAdmit() || request.getInput().hasExtension()
        ? request.getSerializedSize()
        : 0;
  }

  private void onReports(Reports reports) {
    territory.hearOf(reports.getTerritoryVersion());
    String manager = reports.getManager();
    if (!territory.current().includes(manager)) {
      return;
    }
    if (reports.hasAnsweredSentMs()) {
      answerDelayOf(manager).onAnswer(reports.getAnsweredSentMs(), nowMs());
    }
    for (Report report : reports.getReportsList()) {
      ControlledEntity entity = entities.get(report.getOid());
      if (entity != null) {
        entity.onReport(manager, report, reports.getTerritoryVersion());
      } else if (report.hasReleased()) {
        forget(manager, report.getOid(), report.getEpoch());
      }
    }
    if (!confirmations.isEmpty()) {
      publish(manager, confirmations);
      confirmations.clear();
    }
  }

  void forget(String manager, long oid, Epoch epoch) {
    send(
        manager,
        Request.newBuilder().setOid(oid).setEpoch(epoch).setOrder(Request.Order.FORGET).build());
  }
}
