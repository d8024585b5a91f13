# Bots meet in one room, chat, go away, pair off into duels and return. N must be even.
# --set think=SECONDS is the longest pause between two steps, and rooms=N splits the crowd.

PATIENCE = 120


def setup(swarm):
    swarm.me = swarm.bot()
    yield swarm.me.login()
    yield swarm.me.scatter(side=swarm.get("side", 2000))
    yield swarm.me.lobby.join("hall %d" % (swarm.number % swarm.get("rooms", 1)))
    swarm.side = yield swarm.role(0, 1)
    if swarm.side == 0:
        swarm.pair = swarm.me.oid
        yield swarm.place("pairs", swarm.pair)
    else:
        swarm.pair = yield swarm.take("pairs", timeout=PATIENCE)


def run(swarm):
    bot = swarm.me
    yield think(swarm)
    yield chat(swarm, bot)
    yield think(swarm)
    yield bot.lobby.away()
    yield listed_as(bot, "away")
    yield think(swarm)
    yield bot.lobby.away(False)
    yield listed_as(bot, "here")
    # Bots enter the queue two at a time, so that none is left over when the others have finished.
    yield swarm.place("%d of %d is ready" % (swarm.side, swarm.pair), True)
    yield swarm.take("%d of %d is ready" % (1 - swarm.side, swarm.pair), timeout=PATIENCE)
    yield duel(swarm, bot)


def think(swarm):
    yield swarm.sleep(swarm.random.uniform(0, swarm.get("think", 10)))


def listed_as(bot, status):
    yield bot.lobby.until(lambda: bot.lobby.status(bot) == status, timeout=PATIENCE)


def chat(swarm, bot):
    oid = bot.oid
    with swarm.scope("hear_own_line", delay=True):
        heard = bot.once("line", lambda line: line.sender == oid, timeout=PATIENCE)
        yield bot.lobby.say(u"Anyone for a duel?")
        line = yield heard
        assert line.channel == "room"


def duel(swarm, bot):
    """The bot of team 1 also plays the match server, and reports who has won."""
    home = bot.position
    challenge = bot.once("line", lambda line: line.channel == "whisper", timeout=PATIENCE)
    yield bot.match.queue("duel")
    match = yield bot.match.started(timeout=PATIENCE)
    yield listed_as(bot, "in_match")
    rival, = [name for name in match.players if name != bot.name]
    yield bot.lobby.whisper(rival, u"Ready")
    line = yield challenge
    assert line.sender_name == rival
    if match.team == 1:
        yield think(swarm)
        yield bot.match.report(match, winner=swarm.random.choice([1, 2]))
    result = yield bot.match.finished(timeout=PATIENCE)
    assert result.outcome in ("won", "lost"), result
    assert bot.position.distance_to(home) < 0.01, "it did not come back to where it was"
    yield listed_as(bot, "here")
