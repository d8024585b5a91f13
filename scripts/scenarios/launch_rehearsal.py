# The game loop with think times, which keep 81% of the players in matches and the rest shopping.
# Give --repeat forever, and an N that is a multiple of four and at least eight.
#
# The actions "playing" and "shopping" are the delays of each group's requests, and the run's own
# delay is that of the moves in matches. The load is steady after one round.
import rounds

SHARE_IN_MATCHES = 0.81
SHOP_REQUESTS = 3


def setup(swarm):
    yield rounds.find_company(swarm)
    swarm.me = yield rounds.arrive(swarm)
    yield rounds.party_up(swarm, swarm.me)
    modes = yield swarm.me.match.modes()
    swarm.mode = modes[swarm.get("mode", "skirmish")]
    # Otherwise all matches would start and end together.
    if swarm.leads:
        yield swarm.sleep(swarm.random.uniform(0, swarm.mode.duration / SHARE_IN_MATCHES))


def run(swarm):
    bot = swarm.me
    with swarm.scope("time_between_matches"):
        held = yield shop(swarm, bot, swarm.mode.duration * (1 / SHARE_IN_MATCHES - 1))
        yield rounds.enter_match(swarm, bot, swarm.mode.name)
    with swarm.scope("time_in_match"):
        result = yield rounds.play(swarm, bot, talk(swarm, bot))
    with swarm.scope("shopping"):
        yield rounds.claim_reward(bot, result, held)


def shop(swarm, bot, seconds):
    start = swarm.time()
    moments = sorted(swarm.random.uniform(0, seconds) for _ in range(SHOP_REQUESTS))
    held = None
    for moment in moments:
        yield swarm.sleep(max(0, start + moment - swarm.time()))
        with swarm.scope("shopping"):
            if moment == moments[-1] and held:
                held = yield rounds.buy(swarm, bot, held)
            else:
                held = yield bot.store.inventory()
    yield swarm.sleep(max(0, start + seconds - swarm.time()))
    raise Return(held)


def talk(swarm, bot):
    pace = swarm.pace(swarm.get("talk_interval", 20))
    while True:
        yield pace.next()
        with swarm.scope("playing"):
            yield bot.party.say("On my way")
