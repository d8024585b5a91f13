# Each bot logs in, parties up, reads its inventory, buys, queues, plays a timed match and claims
# its reward. Give --repeat to go round again. N must be a multiple of four.
import rounds


def setup(swarm):
    yield rounds.find_company(swarm)


def run(swarm):
    bot = yield rounds.arrive(swarm)
    yield rounds.party_up(swarm, bot)
    held = yield bot.store.inventory()
    held = yield rounds.buy(swarm, bot, held)
    yield rounds.enter_match(swarm, bot, swarm.get("mode", "drill"))
    result = yield rounds.play(swarm, bot)
    yield rounds.claim_reward(bot, result, held)
    yield bot.party.leave()
