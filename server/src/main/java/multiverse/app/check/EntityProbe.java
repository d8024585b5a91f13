package multiverse.app.check;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import multiverse.app.simulation.SimCluster;
import multiverse.app.simulation.SimProcess;
import multiverse.cluster.messages.CallOutcome;
import multiverse.cluster.messages.Match;
import multiverse.cluster.messages.RemoteAnswer;
import multiverse.cluster.messages.RemoteRequest;
import multiverse.cluster.messages.Search;
import multiverse.cluster.messages.Topics;
import multiverse.platform.bus.Bus;
import multiverse.protocol.Extension;
import multiverse.scripting.jython.TestedWorld;
import multiverse.wire.Data;
import org.jspecify.annotations.Nullable;

/** Lets a test search for entities and run hooks on them, by the requests that scripts use. */
public final class EntityProbe {
  private static final String ASKER = "check";
  private static final long RETRY_MS = 10;

  /** Outlasts the 60 s for which a hook may wait. */
  private static final long CALL_LIFETIME_MS = 75_000;

  /** An entity that is being spawned or taken over is nowhere for a while. */
  private static final long ABSENCE_MS = 15_000;

  private final SimCluster sim;
  private final Bus bus;
  private final List<RemoteAnswer> answers = new ArrayList<>();
  private long lastId;

  EntityProbe(SimCluster sim) {
    this.sim = sim;
    bus = sim.bus.connect(new SimProcess(sim.time));
    bus.subscribe(
        Topics.remoteAnswers(ASKER),
        answer -> {
          if (answer.getId() == lastId) {
            answers.add(answer);
          }
        });
  }

  /** The entities of every instance, in order of OID. Empty text matches all. No time passes. */
  public List<Match> search(String template, String name) {
    return search(Search.newBuilder().setTemplate(template).setName(name));
  }

  public @Nullable Match find(long oid) {
    return search(Search.newBuilder().addOnlyOids(oid)).stream().findAny().orElse(null);
  }

  /** Runs a test's function on the entity, and waits. Null if there is no such entity. */
  public @Nullable CallOutcome run(long oid, int functionNumber) {
    Extension.Builder call =
        Extension.newBuilder()
            .setType(TestedWorld.RUN_HOOK)
            .setSubject(oid)
            .putFields("number", Data.encode(functionNumber));
    RemoteRequest request = open(RemoteRequest.newBuilder().setCall(call));
    long presentMs = sim.time.nowMs();
    while (sim.time.nowMs() < Math.min(request.getDeadlineMs(), presentMs + ABSENCE_MS)) {
      send(request);
      sim.run(RETRY_MS);
      for (RemoteAnswer answer : answers) {
        if (answer.getOutcome().getBodyCase() != CallOutcome.BodyCase.BODY_NOT_SET) {
          return answer.getOutcome();
        } else if (answer.hasOutcome()) {
          presentMs = sim.time.nowMs();
        }
      }
    }
    return null;
  }

  private List<Match> search(Search.Builder search) {
    int usualDelayMs = sim.bus.maxDelayMs;
    sim.bus.maxDelayMs = 0;
    send(open(RemoteRequest.newBuilder().setSearch(search.setLimit(Integer.MAX_VALUE))));
    sim.run(0);
    sim.bus.maxDelayMs = usualDelayMs;
    Map<Long, Match> byOid = new TreeMap<>();
    for (RemoteAnswer answer : answers) {
      if (answer.hasOutcome()) {
        throw new IllegalArgumentException("too many entities match: give a template or a name");
      }
      for (Match match : answer.getMatchesList()) {
        byOid.merge(match.getAppearance().getOid(), match, (a, b) -> a.getFrozen() ? b : a);
      }
    }
    return List.copyOf(byOid.values());
  }

  private RemoteRequest open(RemoteRequest.Builder request) {
    return request
        .setAsker(ASKER)
        .setId(++lastId)
        .setOldestOpen(lastId)
        .setDeadlineMs(sim.time.nowMs() + CALL_LIFETIME_MS)
        .build();
  }

  private void send(RemoteRequest request) {
    answers.clear();
    sim.managerIds().forEach(id -> bus.publish(Topics.remoteRequests(id), request));
  }
}
