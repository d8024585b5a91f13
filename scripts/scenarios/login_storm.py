# Each bot logs in and walks a while, and the end of the repeat logs it out. Give --repeat to keep
# the storm up.


def run(swarm):
    side = swarm.get("side", 2000)
    centre = swarm.get("x", 0), swarm.get("z", 0)
    bot = swarm.bot()
    with swarm.scope("arrive"):
        yield bot.login()
        yield bot.scatter(centre, side)
    yield bot.wander(centre, side, seconds=swarm.random.uniform(0, 2 * swarm.get("stay", 1)))
