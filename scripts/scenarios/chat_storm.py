# Bots stand together, and each says a numbered line at a fixed pace. The run's own checks find
# lines that are lost or out of order, and measure how long each took to be heard.


def run(swarm):
    bot = swarm.bot()
    yield bot.login()
    yield bot.teleport((swarm.get("x", 0), swarm.get("z", 0)))
    pace = swarm.pace(swarm.get("interval", 1))
    for number in xrange(swarm.get("lines", 60)):
        yield pace.next()
        yield bot.say((u"line %d " % number).ljust(100, u"."))
