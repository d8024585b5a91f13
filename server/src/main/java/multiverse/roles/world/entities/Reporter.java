package multiverse.roles.world.entities;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import multiverse.cluster.messages.EntityState;
import multiverse.cluster.messages.Epoch;
import multiverse.cluster.messages.MessageParts;
import multiverse.cluster.messages.Report;
import multiverse.cluster.messages.Reports;
import multiverse.cluster.messages.Request;
import multiverse.cluster.messages.Requests;
import multiverse.cluster.messages.Topics;
import multiverse.cluster.territory.TerritoryWatch;
import multiverse.platform.bus.Bus;
import multiverse.platform.role.Loop;
import org.jspecify.annotations.Nullable;

/** Gathers reports for controllers. Acknowledgements wait for the tick; anything else does not. */
public final class Reporter {
  private final Bus bus;
  private final Loop loop;
  private final String managerId;
  private final TerritoryWatch territory;
  private final Runnable requestTick;
  private final List<Entity> statusDue = new ArrayList<>();
  private final Map<String, List<Report>> outboxes = new LinkedHashMap<>();
  private final Map<String, Long> sentMsByController = new HashMap<>();
  private boolean urgent;

  public Reporter(
      Bus bus, Loop loop, String managerId, TerritoryWatch territory, Runnable requestTick) {
    this.loop = loop;
    this.bus = bus;
    this.managerId = managerId;
    this.territory = territory;
    this.requestTick = requestTick;
  }

  public void status(Entity entity) {
    if (!entity.statusDue) {
      entity.statusDue = true;
      statusDue.add(entity);
      requestTick.run();
    }
  }

  void cancelStatus(Entity entity) {
    entity.statusDue = false;
  }

  public void urgentStatus(Entity entity) {
    status(entity);
    if (!urgent) {
      urgent = true;
      loop.execute(this::sendIfUrgent);
    }
  }

  public void verdict(String controller, long oid, Epoch epoch, Report.Verdict verdict) {
    urgent = true;
    requestTick.run();
    add(controller, Report.newBuilder().setOid(oid).setEpoch(epoch).setVerdict(verdict));
  }

  public void claimed(
      String controller, Request claim, @Nullable EntityState state, boolean hooksWaiting) {
    urgent = true;
    Report.Claimed.Builder claimed = Report.Claimed.newBuilder().setHooksWaiting(hooksWaiting);
    add(
        controller,
        Report.newBuilder()
            .setOid(claim.getOid())
            .setEpoch(claim.getEpoch())
            .setClaimed(state == null ? claimed : claimed.setState(state)));
  }

  /** The next reports let the controller time the answer to these. */
  public void noteHandled(Requests requests) {
    sentMsByController.put(requests.getController(), requests.getSentMs());
  }

  public void sendIfUrgent() {
    if (urgent) {
      send();
    }
  }

  public void send() {
    urgent = false;
    for (Entity entity : statusDue) {
      boolean due = entity.statusDue;
      entity.statusDue = false;
      // A client is let in, and a mob acts, only once its first hooks have had their turn.
      boolean waitsForHooks = !entity.ready && (entity.isPlayer() || entity.concealment.isVeiled());
      if (due && (!waitsForHooks || entity.control.frozen)) {
        entity.script.noteSent();
        Report.Builder report = Report.newBuilder().setOid(entity.oid()).setEpoch(entity.epoch);
        add(
            entity.control.controller,
            entity.control.frozen
                ? report.setReleased(entity.state())
                : report.setStatus(entity.status()));
      }
    }
    statusDue.clear();
    outboxes.forEach(
        (controller, reports) -> {
          for (List<Report> part : MessageParts.of(reports, Reporter::largeBytes)) {
            Reports.Builder batch = Reports.newBuilder();
            Long sentMs = sentMsByController.get(controller);
            if (sentMs != null) {
              batch.setAnsweredSentMs(sentMs);
            }
            bus.publish(
                Topics.reports(controller),
                batch
                    .setManager(managerId)
                    .setTerritoryVersion(territory.highestVersion())
                    .addAllReports(part)
                    .build());
          }
        });
    outboxes.clear();
    sentMsByController.clear();
  }

  private static int largeBytes(Report report) {
    return report.hasStatus() && report.getStatus().getNoticesCount() == 0
        ? 0
        : report.getSerializedSize();
  }

  private void add(String controller, Report.Builder report) {
    outboxes.computeIfAbsent(controller, unused -> new ArrayList<>()).add(report.build());
  }
}
