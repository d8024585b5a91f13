# The steps that game_loop.py and launch_rehearsal.py share. It is a module, not a scenario.
from multiverse_bots import Return

PARTY_SIZE = 4
PATIENCE = 120


def arrive(swarm):
    bot = swarm.bot()
    yield bot.login()
    yield bot.scatter((swarm.get("x", 0), swarm.get("z", 0)), swarm.get("side", 1000))
    # A run that was cut short may have left its character in a party.
    if bot.party.id:
        yield bot.party.leave()
    raise Return(bot)


def party_up(swarm, bot):
    """Every fourth bot leads, and invites three that have left their names."""
    role = yield swarm.role("leader", *["follower"] * (PARTY_SIZE - 1))
    if role == "leader":
        for _ in range(PARTY_SIZE - 1):
            name = yield swarm.take("looking for a party", timeout=PATIENCE)
            yield bot.party.invite(name)
    else:
        yield swarm.place("looking for a party", bot.name)
        invitation = yield bot.party.invitation(timeout=PATIENCE)
        yield bot.party.accept(invitation)
    yield bot.party.until_size(PARTY_SIZE, timeout=PATIENCE)


def shop(swarm, bot):
    """Buys one item if it can afford it, and gives the coins that are left."""
    item = swarm.item
    before = yield bot.store.inventory()
    if before["coins"] < item.price:
        raise Return(before["coins"])
    after = yield bot.store.buy(item.name)
    assert after["coins"] == before["coins"] - item.price, "it paid the wrong price"
    assert after[item.name] == before.get(item.name, 0) + 1, "it did not get exactly one"
    raise Return(after["coins"])


def enter_match(swarm, bot, mode):
    """The leader queues once all have done their shopping."""
    ready = "ready in party %d" % bot.party.id
    if bot.party.leader == bot.name:
        for _ in range(PARTY_SIZE - 1):
            yield swarm.take(ready, timeout=PATIENCE)
        yield bot.match.queue(mode)
    else:
        yield swarm.place(ready, True)
    yield bot.match.started(timeout=PATIENCE)


def claim_reward(bot, coins):
    """Waits for the match's end, and checks that its reward came exactly once."""
    result = yield bot.match.finished()
    assert result.outcome in ("won", "lost", "draw"), "the match was " + result.outcome
    assert result.reward["coins"] > 0, "the match gave no reward"
    held = yield bot.store.inventory()
    assert held["coins"] == coins + result.reward["coins"], "the reward did not come exactly once"
