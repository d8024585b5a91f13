# Of every four copies, one leads and three follow. They find each other through tickets, so N
# must be a multiple of four.

FOLLOWERS = 3


def setup(swarm):
    swarm.me = swarm.bot()
    yield swarm.me.login()


def run(swarm):
    role = yield swarm.role("leader", *["follower"] * FOLLOWERS)
    yield (lead if role == "leader" else follow)(swarm, swarm.me)


def lead(swarm, bot):
    yield bot.scatter(side=300)
    for _ in range(FOLLOWERS):
        yield swarm.place("leaders", {"oid": bot.oid, "position": bot.position})
    for _ in range(FOLLOWERS):
        yield swarm.take("arrived at %d" % bot.oid)
    yield bot.wander(around=bot.position, side=40, speed=4, seconds=swarm.get("seconds", 30))
    for _ in range(FOLLOWERS):
        yield swarm.place("halted %d" % bot.oid, True)
    for _ in range(FOLLOWERS):
        yield swarm.take("caught up with %d" % bot.oid)


def follow(swarm, bot):
    leader = yield swarm.take("leaders")
    oid = leader["oid"]
    yield bot.teleport(leader["position"])
    swarm.spawn(bot.follow(oid, distance=2))
    yield swarm.place("arrived at %d" % oid, bot.oid)
    yield swarm.take("halted %d" % oid, timeout=swarm.get("seconds", 30) + 60)
    assert bot.see(oid), "the leader is out of sight"
    yield swarm.place("caught up with %d" % oid, bot.oid)
