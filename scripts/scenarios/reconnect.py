# One bot loses its link and resumes. It must come back as the same character in the same place,
# and the bot beside it must not see it leave.


def run(swarm):
    bot, witness = swarm.bot(), swarm.bot()
    yield bot.login(), witness.login()
    yield bot.scatter(side=1000)
    yield witness.teleport(bot)
    if not witness.see(bot):
        yield witness.once("enter", lambda entity: entity.oid == bot.oid)
    oid, place, left = bot.oid, bot.position, []
    witness.on("leave", lambda entity: left.append(entity.oid))

    for _ in range(swarm.get("drops", 5)):
        yield bot.drop_link()
        yield swarm.sleep(swarm.get("away", 2))
        yield bot.resume()
        assert bot.oid == oid and bot.position.distance_to(place) < 0.01
        assert oid not in left, "the witness saw the bot leave"
