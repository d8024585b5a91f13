# Each bot stands somewhere in a square, and makes a request every 13 s: three inventory reads to
# one purchase. The run's delay is that of the requests.


def run(swarm):
    bot = swarm.bot()
    yield bot.login()
    yield bot.scatter((swarm.get("x", 0), swarm.get("z", 0)), swarm.get("side", 400))
    item = swarm.get("item", "bread")
    pace = swarm.pace(swarm.get("interval", 13))
    for turn in xrange(swarm.number, swarm.number + swarm.get("requests", 8)):
        yield pace.next()
        with swarm.scope("request", delay=True):
            yield bot.store.inventory() if turn % 4 else bot.store.buy(item)
