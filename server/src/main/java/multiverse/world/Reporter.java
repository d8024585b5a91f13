package multiverse.world;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import multiverse.bus.Bus;
import multiverse.cluster.TerritoryWatch;
import multiverse.messages.EntityState;
import multiverse.messages.Epoch;
import multiverse.messages.Parts;
import multiverse.messages.Report;
import multiverse.messages.Reports;
import multiverse.messages.Request;
import multiverse.messages.Topics;
import multiverse.runtime.Loop;
import org.jspecify.annotations.Nullable;

/** Gathers reports for controllers. Acknowledgements wait for the tick; anything else does not. */
final class Reporter {
  private final Bus bus;
  private final Loop loop;
  private final String managerId;
  private final TerritoryWatch territory;
  private final List<Entity> statusDue = new ArrayList<>();
  private final Map<String, List<Report>> outboxes = new LinkedHashMap<>();
  private boolean urgent;

  Reporter(Bus bus, Loop loop, String managerId, TerritoryWatch territory) {
    this.loop = loop;
    this.bus = bus;
    this.managerId = managerId;
    this.territory = territory;
  }

  void status(Entity entity) {
    if (!entity.statusDue) {
      entity.statusDue = true;
      statusDue.add(entity);
    }
  }

  void urgentStatus(Entity entity) {
    status(entity);
    if (!urgent) {
      urgent = true;
      loop.execute(this::sendIfUrgent);
    }
  }

  void verdict(String controller, long oid, Epoch epoch, Report.Verdict verdict) {
    urgent = true;
    add(controller, Report.newBuilder().setOid(oid).setEpoch(epoch).setVerdict(verdict));
  }

  void claimed(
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

  void sendIfUrgent() {
    if (urgent) {
      send();
    }
  }

  void send() {
    urgent = false;
    for (Entity entity : statusDue) {
      boolean due = entity.statusDue;
      entity.statusDue = false;
      // A client is let in only once its login hooks have had their turn.
      if (due && (entity.ready || entity.frozen || !entity.isPlayer())) {
        entity.confirmations.noteSent(entity.dossierNotice, entity.dossier);
        Report.Builder report = Report.newBuilder().setOid(entity.oid()).setEpoch(entity.epoch);
        add(
            entity.controller,
            entity.frozen ? report.setReleased(entity.state()) : report.setStatus(entity.status()));
      }
    }
    statusDue.clear();
    outboxes.forEach(
        (controller, reports) -> {
          for (List<Report> part : Parts.of(reports, Reporter::largeBytes)) {
            bus.publish(
                Topics.reports(controller),
                Reports.newBuilder()
                    .setManager(managerId)
                    .setTerritoryVersion(territory.highestVersion())
                    .addAllReports(part)
                    .build());
          }
        });
    outboxes.clear();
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
