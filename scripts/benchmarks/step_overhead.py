# What one step of a scenario costs. It needs no world:
#   bin/multisimple.sh 1 --scenario scripts/benchmarks/step_overhead.py --max-lag 60000
from java.util.concurrent import CompletableFuture

ROUNDS = 7
READY = CompletableFuture.completedFuture(1)


def ready_result(swarm, steps):
    """Suspending, taking a result and resuming: the runner's own share of every step."""
    for _ in xrange(steps):
        yield READY


def sleep_zero(swarm, steps):
    """A whole action: the call, the check for a forgotten yield, and a timer of the event loop."""
    for _ in xrange(steps):
        yield swarm.sleep(0)


def run(swarm):
    for kind, steps in (ready_result, 2000000), (sleep_zero, 200000):
        micros = []
        for _ in range(ROUNDS):
            start = swarm.time()
            yield kind(swarm, swarm.get("steps", steps))
            micros.append((swarm.time() - start) * 1e6 / swarm.get("steps", steps))
        print "%s: %.2f microseconds a step" % (kind.__name__, sorted(micros)[ROUNDS // 2])
