# The steps that game_loop.py and launch_rehearsal.py share. It is a module, not a scenario.
from java.util import UUID
from multiverse_bots import Return

PARTY_SIZE = 4
PATIENCE = 120


def find_company(swarm):
    """Every fourth copy leads, and always the same three, so that none is left over at the end."""
    role = yield swarm.role("leader", *["follower"] * (PARTY_SIZE - 1))
    swarm.leads = role == "leader"
    if swarm.leads:
        swarm.company = str(UUID.randomUUID())
        yield [swarm.place("companies", swarm.company) for _ in range(PARTY_SIZE - 1)]
    else:
        swarm.company = yield swarm.take("companies", timeout=PATIENCE)


def arrive(swarm):
    bot = swarm.bot()
    yield bot.login()
    yield bot.scatter((swarm.get("x", 0), swarm.get("z", 0)), swarm.get("side", 1000))
    # A run that was cut short may have left its character in a party.
    yield bot.party.leave()
    catalogue = yield bot.store.catalogue()
    swarm.item = catalogue[swarm.get("item", "bread")]
    raise Return(bot)


def party_up(swarm, bot):
    with swarm.scope("party_up"):
        if swarm.leads:
            for _ in range(PARTY_SIZE - 1):
                name = yield swarm.take("joining " + swarm.company, timeout=PATIENCE)
                yield bot.party.invite(name)
        else:
            yield swarm.place("joining " + swarm.company, bot.name)
            leader = yield bot.party.invitation(timeout=PATIENCE)
            yield bot.party.accept(leader)
        yield bot.party.until_size(PARTY_SIZE, timeout=PATIENCE)


def buy(swarm, bot, before):
    """Buys one item if it can afford it, and gives the inventory."""
    item = swarm.item
    if before["coins"] < item.price:
        raise Return(before)
    after = yield bot.store.buy(item.name)
    assert after["coins"] == before["coins"] - item.price, "it did not pay exactly once"
    assert after[item.name] == before.get(item.name, 0) + 1, "it did not get exactly one"
    raise Return(after)


def enter_match(swarm, bot, mode):
    """The leader queues once all have done their shopping."""
    if swarm.leads:
        for _ in range(PARTY_SIZE - 1):
            yield swarm.take("ready in " + swarm.company, timeout=PATIENCE)
        with swarm.scope("matchmaking"):
            yield bot.match.queue(mode)
            yield bot.match.started(timeout=PATIENCE)
    else:
        yield swarm.place("ready in " + swarm.company, True)
        yield bot.match.started(timeout=2 * PATIENCE)


def play(swarm, bot, *pastimes):
    """Runs about until the match is over, and gives the result."""
    tasks = [swarm.spawn(work) for work in (bot.wander(bot.position, side=30),) + pastimes]
    result = yield bot.match.finished()
    for task in tasks:
        swarm.cancel(task)
    assert result.outcome in ("won", "lost", "draw"), "the match was " + result.outcome
    raise Return(result)


def claim_reward(bot, result, before):
    held = yield bot.store.inventory()
    assert result.reward["coins"] > 0, "the match gave no reward"
    assert held["coins"] == before["coins"] + result.reward["coins"], "it was not paid exactly once"
