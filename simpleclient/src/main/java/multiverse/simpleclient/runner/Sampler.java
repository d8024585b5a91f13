package multiverse.simpleclient.runner;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import multiverse.metrics.ProcessUse;
import multiverse.simpleclient.bot.BotLoop;
import multiverse.simpleclient.bot.BotState;
import multiverse.simpleclient.measure.Names;
import multiverse.simpleclient.measure.Sample;
import multiverse.simpleclient.measure.Series;

/** Collects what the loops have recorded. A loop that is stuck delays only its own figures. */
final class Sampler {
  private static final long WAIT_MS = 500;

  final Sample total = new Sample();
  final Sample measured = new Sample();
  final Series series = new Series();

  private final List<BotLoop> loops;
  private final RunBots runBots;
  private final List<RunListener> listeners;
  private final Map<BotLoop, CompletableFuture<Sample>> asked = new HashMap<>();
  private long lastNanos = System.nanoTime();
  private long lastCpuMs = ProcessUse.cpuMs(ProcessHandle.current());

  Sampler(List<BotLoop> loops, RunBots runBots, List<RunListener> listeners) {
    this.loops = loops;
    this.runBots = runBots;
    this.listeners = listeners;
  }

  boolean isDue() {
    return System.nanoTime() - lastNanos >= TimeUnit.SECONDS.toNanos(1);
  }

  void take(Phase phase) {
    loops.forEach(loop -> asked.computeIfAbsent(loop, unused -> loop.call(loop.meter()::take)));
    CompletableFuture.allOf(asked.values().toArray(CompletableFuture<?>[]::new))
        .completeOnTimeout(null, WAIT_MS, TimeUnit.MILLISECONDS)
        .join();
    Sample sample = new Sample();
    for (BotLoop loop : loops) {
      if (Objects.requireNonNull(asked.get(loop)).isDone()) {
        sample.addBeside(Objects.requireNonNull(asked.remove(loop)).join());
      }
    }
    addProcess(sample);
    listeners.forEach(listener -> listener.addTo(sample));
    total.addAfter(sample);
    if (phase == Phase.MEASURE) {
      measured.addAfter(sample);
    }
    series.add(sample);
    listeners.forEach(listener -> listener.onSample(phase, sample));
  }

  private void addProcess(Sample sample) {
    long nowNanos = System.nanoTime();
    long cpuMs = ProcessUse.cpuMs(ProcessHandle.current());
    sample.setSeconds((nowNanos - lastNanos) / 1e9);
    sample.count(Names.CPU_MS, cpuMs - lastCpuMs);
    lastNanos = nowNanos;
    lastCpuMs = cpuMs;
    runBots.addCheckedTo(sample);
    runBots.countByState().forEach((state, bots) -> sample.gauge(Names.BOTS + state.label(), bots));
    sample.count(
        Names.BOT_MS,
        Math.round(sample.gauge(Names.BOTS + BotState.IN_WORLD.label()) * sample.seconds() * 1000));
    sample.gauge(Names.THREADS, loops.size());
    sample.gauge(Names.RSS_BYTES, ProcessUse.rssBytes(ProcessHandle.current()));
  }
}
