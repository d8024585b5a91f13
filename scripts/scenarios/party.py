# Of every four copies, one leads and three follow, so N must be a multiple of four. They find each
# other through tickets, form a party, and assert at each change that they see the same roster.

SIZE = 4
PATIENCE = 60


def setup(swarm):
    swarm.me = swarm.bot()
    yield swarm.me.login()
    # A run that was cut short may have left its character in a party.
    yield swarm.me.party.leave()


def run(swarm):
    role = yield swarm.role("leader", *["follower"] * (SIZE - 1))
    yield (lead if role == "leader" else follow)(swarm, swarm.me)
    yield swarm.me.party.until_size(1, timeout=PATIENCE)


def lead(swarm, bot):
    party = bot.party
    with swarm.scope("form_party"):
        for _ in range(SIZE - 1):
            yield party.invite((yield swarm.take("looking for a party", timeout=PATIENCE)))
        yield party.until_size(SIZE, timeout=PATIENCE)
    assert party.leader == bot.name
    yield compare_rosters(swarm, party)

    yield party.say("Over to you")
    heir = party.members[-1]
    yield party.promote(heir)
    assert party.leader == heir
    yield compare_rosters(swarm, party)

    for name in party.members:
        if name != bot.name:
            yield swarm.place("%s may go" % name, True)
    yield party.leave()


def compare_rosters(swarm, party):
    for _ in range(SIZE - 1):
        roster = yield swarm.take("%d led by %s" % (party.id, party.leader), timeout=PATIENCE)
        assert roster == party.members, "%r is not %r" % (roster, party.members)


def follow(swarm, bot):
    party = bot.party
    yield swarm.place("looking for a party", bot.name)
    founder = yield party.invitation(timeout=PATIENCE)
    farewell = bot.once("line", lambda line: line.channel == "party", timeout=PATIENCE)
    yield party.accept(founder)
    yield party.until_size(SIZE, timeout=PATIENCE)
    yield swarm.place("%d led by %s" % (party.id, founder.name), party.members)

    assert (yield farewell).sender == founder.oid
    yield party.until(lambda: party.leader != founder.name, timeout=PATIENCE)
    yield swarm.place("%d led by %s" % (party.id, party.leader), party.members)

    yield swarm.take("%s may go" % bot.name, timeout=PATIENCE)
    yield party.leave()
