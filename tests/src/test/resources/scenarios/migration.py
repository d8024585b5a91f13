# A crowd that walks to wherever the operator's "say X Z" sends it, and mills about there.
# Some of its bots keep asking and talking, which must never fail.
import itertools


def run(swarm):
    bot = swarm.bot()
    side = swarm.get("side", 400)
    yield bot.login()
    yield bot.scatter(around=(3000, 3000), side=side)

    orders = set()

    def set_off(line):
        if line.channel == 2 and line.text not in orders:
            orders.add(line.text)
            x, z = [float(word) for word in line.text.split()]
            swarm.spawn(bot.wander(around=(x, z), side=side, speed=18))

    bot.on("chat", set_off)
    swarm.spawn(bot.wander(around=(3000, 3000), side=side))
    numbers = itertools.count()
    while True:
        if swarm.number % 4 == 0:
            yield bot.command("/who")
            yield bot.say("line %d" % next(numbers))
        yield swarm.sleep(0.5)
