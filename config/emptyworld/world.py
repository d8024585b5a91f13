# Open ground with nothing on it, for benchmarks.

world.marker("spawn", (0, 0))
