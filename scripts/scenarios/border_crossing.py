# One bot walks back and forth over x = 0, where two world managers meet, while another watches.
# The watcher must never lose sight of it, and commands must work on both sides.


def run(swarm):
    walker, watcher = swarm.bot(), swarm.bot()
    z = 300 + swarm.number % 200
    yield walker.login(), watcher.login()
    yield walker.teleport((-8, z))
    # Half watch from each side, since the border would move away from an uneven load.
    yield watcher.teleport((20 if swarm.number % 2 else -20, z))
    if not watcher.see(walker):
        yield watcher.once("enter", lambda entity: entity.oid == walker.oid)

    def must_be_another(entity):
        assert entity.oid != walker.oid, "the walker vanished at the border"

    watcher.on("leave", must_be_another)
    for crossing in range(swarm.get("crossings", 10)):
        with swarm.scope("crossing"):
            yield walker.walk_to((-8 if crossing % 2 else 8, z), speed=14)
            yield walker.command("/who")
