package multiverse.control;

import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import multiverse.cluster.MemberIds;
import multiverse.cluster.TerritoryWatch;
import multiverse.messages.EntityState;
import multiverse.messages.Epoch;
import multiverse.messages.Input;
import multiverse.messages.Parts;
import multiverse.messages.Report;
import multiverse.messages.Reports;
import multiverse.messages.Request;
import multiverse.messages.Requests;
import multiverse.messages.Topics;
import multiverse.protocol.Reason;
import multiverse.runtime.RoleContext;
import org.jspecify.annotations.Nullable;

/**
 * The one place that decides which world manager has an entity during a session. A login, a
 * hand-off and a failover all end in the same step: the controller admits the entity to one world
 * manager, under a new epoch, once no other can still be running it.
 */
public final class Controller {
  /** Moves and chat wait this long for company, which saves the world manager wake-ups. */
  private static final long MOVE_BATCH_MS = 5;

  private static final long RETRY_SWEEP_MS = 100;
  private static final long PROBE_PERIOD_MS = 10_000;

  private final RoleContext context;
  private final String id;
  private final String memberId;
  private final TerritoryWatch territory;
  private final Long2ObjectMap<Controlled> entities = new Long2ObjectOpenHashMap<>();
  private final Set<Controlled> waiting = new LinkedHashSet<>();
  private final Map<String, List<Request>> outboxes = new TreeMap<>();
  private boolean flushSoon;
  private boolean flushLater;

  /** World managers take this controller for dead when {@code memberId} falls silent. */
  public Controller(RoleContext context, String memberId, TerritoryWatch territory) {
    this.context = context;
    this.memberId = memberId;
    this.territory = territory;
    id = MemberIds.fresh(context);
  }

  public void start() {
    context.bus().subscribe(Topics.reports(id), this::onReports);
    territory.onChange(() -> List.copyOf(entities.values()).forEach(Controlled::onTerritoryChange));
    context
        .loop()
        .every(RETRY_SWEEP_MS, () -> List.copyOf(waiting).forEach(Controlled::retryIfDue));
    context
        .loop()
        .every(PROBE_PERIOD_MS, () -> entities.values().forEach(Controlled::probeIfQuiet));
  }

  /**
   * Takes an entity over from any earlier session, or starts it from {@code stored} if no world
   * manager knows better. Returns null if a later session has it here already.
   */
  public @Nullable Controlled take(EntityState stored, long session, Controlled.Listener listener) {
    long oid = stored.getAppearance().getOid();
    Controlled earlier = entities.get(oid);
    if (earlier != null) {
      if (earlier.session() >= session) {
        return null;
      }
      earlier.end(Reason.SUPERSEDED);
    }
    Controlled entity = new Controlled(this, stored, session, listener);
    entities.put(oid, entity);
    entity.claim();
    return entity;
  }

  /** Takes the entity out of the world, if it is this controller's. */
  public void dismiss(long oid) {
    Controlled entity = entities.get(oid);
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

  TerritoryWatch territory() {
    return territory;
  }

  long nowMs() {
    return context.clock().nowMs();
  }

  void setWaiting(Controlled entity, boolean isWaiting) {
    if (isWaiting) {
      waiting.add(entity);
    } else {
      waiting.remove(entity);
    }
  }

  void remove(Controlled entity) {
    entities.remove(entity.oid());
    waiting.remove(entity);
  }

  void send(String manager, Request request) {
    outboxes.computeIfAbsent(manager, unused -> new ArrayList<>()).add(request);
    Input input = request.getInput();
    if (input.hasMove() || input.hasPath() || input.hasSay()) {
      if (!flushLater) {
        flushLater = true;
        context
            .loop()
            .schedule(
                MOVE_BATCH_MS,
                () -> {
                  flushLater = false;
                  flush();
                });
      }
    } else if (!flushSoon) {
      flushSoon = true;
      context
          .loop()
          .execute(
              () -> {
                flushSoon = false;
                flush();
              });
    }
  }

  private void flush() {
    outboxes.forEach(
        (manager, requests) -> {
          for (List<Request> part : Parts.of(requests, Controller::largeBytes)) {
            context
                .bus()
                .publish(
                    Topics.requests(manager),
                    Requests.newBuilder()
                        .setController(id)
                        .setMember(memberId)
                        .setTerritoryVersion(territory.highestVersion())
                        .addAllRequests(part)
                        .build());
          }
        });
    outboxes.clear();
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
    for (Report report : reports.getReportsList()) {
      Controlled entity = entities.get(report.getOid());
      if (entity != null) {
        entity.onReport(manager, report, reports.getTerritoryVersion());
      } else if (report.hasReleased()) {
        forget(manager, report.getOid(), report.getEpoch());
      }
    }
  }

  void forget(String manager, long oid, Epoch epoch) {
    send(
        manager,
        Request.newBuilder().setOid(oid).setEpoch(epoch).setOrder(Request.Order.FORGET).build());
  }
}
