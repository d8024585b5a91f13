package multiverse.simulation.storm;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.MessageLite;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import multiverse.cluster.messages.Epoch;
import multiverse.cluster.messages.MobOrder;
import multiverse.cluster.messages.Placements;
import multiverse.cluster.messages.Report;
import multiverse.cluster.messages.Reports;
import multiverse.cluster.messages.Request;
import multiverse.cluster.messages.Requests;
import multiverse.cluster.messages.ScriptState;
import multiverse.cluster.messages.Status;
import multiverse.cluster.messages.TopSpeed;
import multiverse.geometry.Motion;
import multiverse.geometry.Trajectory;
import multiverse.protocol.Chat;
import multiverse.protocol.Datum;
import multiverse.protocol.Extension;
import multiverse.protocol.PropertyChange;
import multiverse.simulation.harness.SimClient;
import multiverse.simulation.harness.SimWorld;

/**
 * Has players hide, slow down, push and give orders, and checks that none of that is bent or lost.
 */
final class SpellCheck {
  private record Tenure(long oid, Epoch epoch) {}

  /** It holds for every move that starts after that time. */
  private record Limit(TopSpeed topSpeed, long sinceMs) {}

  private final SimWorld world;
  private final List<SimClient> clients;
  private final Map<Tenure, Limit> limits = new HashMap<>();
  private final List<String> findings = new ArrayList<>();
  private int cloaks;

  SpellCheck(SimWorld world, List<SimClient> clients) {
    this.world = world;
    this.clients = clients;
  }

  void play(SimClient client) {
    client.command(
        switch (world.random.nextInt(6)) {
          case 0, 1, 2 -> "/cloak " + ++cloaks;
          case 3 -> "/slow " + 3 * world.random.nextInt(2);
          case 4 -> "/blast";
          default -> "/sic";
        });
  }

  SimClient watch(SimClient client) {
    client.view.onSight =
        seen -> {
          // Nobody jumps so high, but the line of a fall may be dated back to there.
          Motion leg = seen.trajectory().legAt(world.time.nowMs());
          boolean floats = leg.yMm() > 19_000 && leg.vyMmPerS() == 0;
          if (floats
              || seen.appearance().containsProperties("secret")
              || seen.appearance().getTemplate().equals("shade")) {
            requireAudience(client, seen.oid(), "sight");
          }
        };
    return client;
  }

  void hear(MessageLite message) {
    if (message instanceof Requests requests) {
      requests.getRequestsList().stream()
          .filter(Request::hasAdmit)
          .forEach(
              request ->
                  limits.putIfAbsent(
                      new Tenure(request.getOid(), request.getEpoch()),
                      limitOf(request.getAdmit().getScriptState())));
    } else if (message instanceof Reports reports) {
      reports.getReportsList().stream().filter(Report::hasStatus).forEach(this::checkSpeed);
      reports
          .getReportsList()
          .forEach(report -> checkHooksRan(report.getStatus().getScriptState()));
    }
  }

  /** A failover starts from this state, so it must not say that a hook has run which has not. */
  private void checkHooksRan(ScriptState state) {
    if (state.containsProperties("errand")
        && state.getOrder().getBodyCase() == MobOrder.BodyCase.BODY_NOT_SET) {
      findings.add("an order ended without its hook");
    }
    if (state.getStarted() && state.containsProperties("born") && !state.containsTimers("wage")) {
      findings.add("a login was noted without its hooks");
    }
  }

  void checkEnd() {
    for (SimClient client : clients) {
      for (MessageLite message : client.received) {
        if (message instanceof Chat line && line.getText().startsWith("secret")) {
          requireAudience(client, line.getSender(), "line");
        } else if (message instanceof Extension event && event.getType().equals("secret")) {
          requireAudience(client, event.getSubject(), "event");
        } else if (message instanceof PropertyChange change
            && change.getOid() != 0
            && change.getValuesOrDefault("secret", Datum.getDefaultInstance()).hasNumber()) {
          requireAudience(client, change.getOid(), "property");
        }
      }
    }
    assertThat(findings).isEmpty();
    assertThat(
            clients.stream()
                .filter(SimClient::isPlaying)
                .flatMap(client -> client.view.entities().stream()))
        .flatMap(seen -> seen.appearance().getPropertiesMap().keySet())
        .as("orders, each of which must end once")
        .doesNotContain("errand", "ended_twice");
    assertThat(world.mobRoles)
        .allSatisfy(
            node ->
                assertThat(node.role().mbean().getFaultsByBehaviour())
                    .as("wrong answers to a behaviour")
                    .isEmpty());
  }

  private void requireAudience(SimClient client, long subject, String what) {
    if (client.oid() != subject && client.oid() != subject + 1) {
      findings.add("a hidden entity leaked: %s of %d at %d".formatted(what, subject, client.oid()));
    }
  }

  private void checkSpeed(Report report) {
    Status status = report.getStatus();
    Tenure tenure = new Tenure(report.getOid(), report.getEpoch());
    Limit limit = Objects.requireNonNull(limits.get(tenure));
    if (status.hasScriptState() && !status.getScriptState().getTopSpeed().equals(limit.topSpeed)) {
      limit = limitOf(status.getScriptState());
      limits.put(tenure, limit);
    }
    Trajectory way = Placements.trajectory(status.getPlacement());
    if (limit.topSpeed.hasMPerS()
        && way.startMs() > limit.sinceMs
        && !status.hasPushEnd()
        && (way instanceof Motion motion ? motion.groundSpeedMPerS() : way.speedMPerS())
            > limit.topSpeed.getMPerS() + 0.01) {
      findings.add(
          "a move above the speed limit was accepted: %s of %d".formatted(way, report.getOid()));
    }
  }

  private Limit limitOf(ScriptState scriptState) {
    return new Limit(scriptState.getTopSpeed(), world.time.nowMs() + 600);
  }
}
