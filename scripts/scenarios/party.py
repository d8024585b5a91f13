# Of every four copies, one leads and three follow, so N must be a multiple of four. They find each
# other through tickets, form a party, and assert at each change that they see the same roster.
from rounds import PARTY_SIZE, PATIENCE, find_company


def setup(swarm):
    swarm.me = swarm.bot()
    yield swarm.me.login()
    # A run that was cut short may have left its character in a party.
    yield swarm.me.party.leave()
    yield find_company(swarm)


def run(swarm):
    yield (lead if swarm.leads else follow)(swarm, swarm.me)
    yield swarm.me.party.until_size(1, timeout=PATIENCE)


def lead(swarm, bot):
    party = bot.party
    with swarm.scope("form_party"):
        for _ in range(PARTY_SIZE - 1):
            name = yield swarm.take("invite me to " + swarm.company, timeout=PATIENCE)
            yield party.invite(name)
        yield party.until_size(PARTY_SIZE, timeout=PATIENCE)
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
    for _ in range(PARTY_SIZE - 1):
        roster = yield swarm.take("%d led by %s" % (party.id, party.leader), timeout=PATIENCE)
        assert roster == party.members, "%r is not %r" % (roster, party.members)


def follow(swarm, bot):
    party = bot.party
    yield swarm.place("invite me to " + swarm.company, bot.name)
    founder = yield party.invitation(timeout=PATIENCE)
    farewell = bot.once("line", lambda line: line.channel == "party", timeout=PATIENCE)
    yield party.accept(founder)
    yield party.until_size(PARTY_SIZE, timeout=PATIENCE)
    yield swarm.place("%d led by %s" % (party.id, founder.name), party.members)

    line = yield farewell
    assert line.sender == founder.oid
    yield party.until(lambda: party.leader != founder.name, timeout=PATIENCE)
    yield swarm.place("%d led by %s" % (party.id, party.leader), party.members)

    yield swarm.take("%s may go" % bot.name, timeout=PATIENCE)
    yield party.leave()
