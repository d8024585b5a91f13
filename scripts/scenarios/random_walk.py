# Each bot starts somewhere in a square, and wanders there.


def run(swarm):
    side = swarm.get("side", 400)
    centre = swarm.get("x", 0), swarm.get("z", 0)
    bot = swarm.bot()
    yield bot.login()
    yield bot.scatter(centre, side)
    yield bot.wander(centre, side, seconds=swarm.get("seconds", 60))
