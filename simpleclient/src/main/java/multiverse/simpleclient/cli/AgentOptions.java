package multiverse.simpleclient.cli;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.function.BooleanSupplier;
import multiverse.simpleclient.agents.AgentTimeouts;
import multiverse.simpleclient.agents.Follower;
import multiverse.simpleclient.agents.Leader;
import multiverse.simpleclient.agents.RunBus;
import multiverse.simpleclient.runner.RunBots;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that make several processes one run. */
public final class AgentOptions implements AutoCloseable {
  @Option(
      names = "--agents",
      paramLabel = "N",
      description = "Lead a run of this many processes, this one included. Each runs its own N.")
  private int agents = 1;

  @Option(names = "--join", description = "Take part in a leader's run.")
  private boolean joins;

  @Option(
      names = "--bus",
      paramLabel = "URL",
      description =
          "The NATS server at which agents meet: nats://[USER:PASSWORD@]HOST:PORT, or tls://.")
  private @Nullable String url;

  @Option(
      names = "--run",
      paramLabel = "NAME",
      description = "Keeps runs apart that share a NATS server.")
  private String run = "default";

  @Option(
      names = "--join-timeout",
      paramLabel = "SECONDS",
      converter = Durations.class,
      description = "How long agents wait for each other at the start (default 120).")
  private long joinMs = 120_000;

  @Option(
      names = "--agent-timeout",
      paramLabel = "SECONDS",
      converter = Durations.class,
      description = "An agent that is silent for this long is lost (default 20).")
  private long silenceMs = 20_000;

  private @Nullable RunBus bus;

  public boolean joins() {
    return joins;
  }

  public boolean isAlone() {
    return !joins && agents == 1;
  }

  /** A follower waits here until its leader is up. */
  public void addTo(Setup setup, BooleanSupplier interrupted) throws IOException {
    Validate.isTrue(
        agents >= 1 && agents <= Leader.MAX_AGENTS,
        "--agents must be from 1 to %d",
        Leader.MAX_AGENTS);
    Validate.isTrue(!joins || agents == 1, "only the leader takes --agents, and the others --join");
    Validate.isTrue(silenceMs >= 1000, "--agent-timeout must be at least 1");
    Validate.isTrue(
        isAlone() == (url == null), "--bus goes with --agents or --join, and they with it");
    if (url == null) {
      return;
    }
    RunBus opened = RunBus.open(url, run);
    bus = opened;
    AgentTimeouts timeouts = new AgentTimeouts(joinMs, silenceMs, interrupted);
    if (joins) {
      System.out.println("Waiting for the leader");
      follow(setup, new Follower(opened, name(), setup.shape.copies(), timeouts));
    } else {
      lead(setup, new Leader(opened, agents, name(), setup.shape.copies(), timeouts));
      System.out.println("Waiting for " + (agents - 1) + " more to --join");
    }
  }

  @Override
  public void close() {
    if (bus != null) {
      bus.close();
    }
  }

  private static void lead(Setup setup, Leader leader) {
    setup.coordinator = leader.coordinator();
    setup.listeners.add(leader);
    setup.summarisers.add((outcome, summary) -> leader.summarise(summary));
    setup.criteria.add(leader);
  }

  private static void follow(Setup setup, Follower follower) {
    RunBots.Rules own = setup.roster;
    setup.roster =
        new RunBots.Rules(
            own.firstId() + follower.idOffset(),
            own.accounts(),
            own.observers(),
            own.othersOnlyCountBytes());
    // Otherwise it would leave while the leader still measured, and counted its bots.
    setup.shape = setup.shape.withoutDuration();
    // Otherwise every agent's bots would walk the same walks.
    setup.seed += (long) follower.number() << Integer.SIZE;
    setup.coordinator = follower.coordinator();
    setup.listeners.add(follower);
    setup.criteria.add(follower);
  }

  private static String name() {
    return ManagementFactory.getRuntimeMXBean().getName();
  }
}
