# Fills the world of `scripts/bench.sh instances`, and times making its 50th instance and its last.
FEW = 50


def remake(swarm, bot, number, scope):
    for _ in xrange(swarm.get("samples", 100)):
        yield bot.request("destroy", number=number)
        with swarm.scope(scope):
            yield bot.request("create", number=number)


def run(swarm):
    bot = swarm.bot()
    yield bot.login()
    wanted = swarm.get("instances", FEW)
    for number in xrange(1, wanted + 1):
        yield bot.request("create", number=number)
        if number == FEW:
            # Or else the first figure would be that of code which is not compiled yet.
            for _ in range(3):
                yield remake(swarm, bot, number, "warm_up")
            yield remake(swarm, bot, number, "create_at_50")
    yield remake(swarm, bot, wanted, "create_at_n")
    answer = yield bot.request("count")
    assert answer["caves"] == wanted, "the world has %d instances" % answer["caves"]
