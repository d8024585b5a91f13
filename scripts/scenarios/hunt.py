# Each bot plays the sample world's hunt for --set seconds=60: it takes the quest, fights dire
# wolves, picks up their loot, and sells it. It checks that it holds just the pelts that it won.

ARM_REACH = 3.5
SPELL_REACH = 22


def is_alive(entity):
    return entity is not None and entity.properties.get("hp", 0) > 0


def nearest(bot, template):
    here = bot.position
    found = [entity for entity in bot.view
             if entity.template == template and entity.properties.get("hp") != 0]
    return min(found, key=here.distance_to) if found else None


def is_failover(error):
    """Such a request may or may not have run. Without --expect-outages, the run fails anyway."""
    return "world manager failed" in unicode(error)


class Hunter(object):
    def __init__(self, swarm):
        self.swarm = swarm
        self.bot = swarm.bot()
        self.ready_at = {}
        self.pelts_won = 0
        self.pelts_in_doubt = 0

    def use(self, ability, **fields):
        if self.swarm.time() >= self.ready_at.get(ability, 0):
            try:
                answer = yield self.bot.request(ability, **fields)
                self.ready_at[ability] = self.swarm.time() + answer.get("cooldown", 0)
                yield self.swarm.sleep(answer.get("cast", 0))
            except BotError as error:
                # It is declined if the wolf has moved or died meanwhile, or the hunter has.
                if not (isinstance(error, Declined) or is_failover(error)):
                    raise

    def fight(self, wolf):
        distance = self.bot.position.distance_to(wolf)
        if self.bot.properties["hp"] < 40:
            yield self.use("drink")
        if distance <= ARM_REACH:
            yield self.use("strike", target=wolf.oid)
            yield self.use("blast")
        elif distance <= SPELL_REACH:
            yield self.use("frost", target=wolf.oid)
            yield self.use("firebolt", target=wolf.oid)
        yield self.bot.follow(wolf, distance=2, seconds=1)

    def loot(self):
        bag = nearest(self.bot, "loot")
        if bag and self.bot.position.distance_to(bag) < 30:
            yield self.bot.walk_to(bag)
            try:
                goods = yield self.bot.request("loot")
                self.pelts_won += goods["pelt"]
            except BotError as error:
                if is_failover(error):
                    self.pelts_in_doubt += 1
                elif not isinstance(error, Declined):
                    raise

    def hunt(self, seconds):
        bot, end = self.bot, self.swarm.time() + seconds
        wolf = None
        while self.swarm.time() < end:
            if not is_alive(bot):
                yield bot.until(lambda: is_alive(bot))
            wolf = wolf and bot.see(wolf)
            if is_alive(wolf):
                yield self.fight(wolf)
            else:
                yield self.loot()
                wolf = nearest(bot, "dire wolf")
                yield self.swarm.sleep(0.5 if wolf else 2)


def run(swarm):
    hunter = Hunter(swarm)
    bot = hunter.bot
    yield bot.login()
    yield bot.command("/hunt")
    yield bot.command("/quest")
    before = yield bot.store.inventory()
    if before["coins"] >= 10 and not before.get("potion"):
        yield bot.command("/buy")
    yield bot.scatter(region="hunting ground")

    yield hunter.hunt(swarm.get("seconds", 60))

    yield bot.teleport("camp")
    after = yield bot.store.inventory()
    gained = after.get("pelt", 0) - before.get("pelt", 0)
    assert hunter.pelts_won <= gained <= hunter.pelts_won + hunter.pelts_in_doubt
    if after.get("pelt"):
        yield bot.command("/sell")
    yield bot.command("/quest")
    yield bot.command("/top")
