"""Hiding, slowing, pushing and orders to mobs. SpellCheck looks for their traces."""
world.property("secret", "public")
world.property("errand", "public")
world.property("ended_twice", "public")


def cloak(entity, audience, line):
    """A hidden entity shows it in every way: it flies, and has, emits and says a secret."""
    x, _, z = entity.position
    entity.visible_to = audience
    if entity.kind == "player":
        entity.can_fly = True
    entity.teleport((x, world.height_at((x, z)) + 20, z))
    entity["secret"] = world.now
    entity.emit("secret")
    entity.say("secret " + line)


@world.on_command("cloak")
def toggle_cloak(player, text):
    if player.visible_to is not None:
        uncloak(player)
        return "uncloaked"
    player.emit("smoke")
    cloak(player, [player.oid + 1], text)
    return "cloaked"


@world.on_login
def uncloak(player):
    x, y, z = player.position
    player.can_fly = False
    if y > world.height_at(player):
        player.teleport((x, z))
    player["secret"] = None
    player.visible_to = None


@world.on_spawn("shade")
def haunt(shade):
    cloak(shade, [], "of the shade")


@world.on_command("slow")
def slow(player, text):
    player.max_speed = int(text)
    player.after(2, "recover")
    return "slowed"


@world.on_timer("recover")
def recover(player):
    player.max_speed = None


@world.on_command("blast")
def blast(player, text):
    for other in (yield world.search(within=60, limit=3)):
        yield other.push(20, away_from=player)
    yield "blasted"


@world.on_command("sic")
def sic(player, text):
    for wolf in (yield world.search(template="wolf", limit=1)):
        yield wolf.call("sic", player=player.oid)
        yield "ordered"


@world.on_call("sic")
def order(wolf, player):
    victim = yield world.get(player)
    wolf["errand"] = True
    if victim is None or victim.oid % 2:
        wolf.walk_to((-20 if wolf.position[0] > 0 else 20, 0), speed=20, then="done")
    else:
        wolf.chase(victim, within=100, speed=8, give_up=3, then="done")


@world.on_call("done")
def end_errand(wolf):
    if "errand" not in wolf:
        wolf["ended_twice"] = True
    wolf["errand"] = None


def count_on(shade):
    last = 0
    for _ in range(20):
        try:
            number = yield shade.call("next")
        except Declined:
            continue
        assert last < number <= shade["number"], (last, number, shade["number"])
        last = number
        yield shade.walk_to((20 if number % 2 else -20, 0), speed=30)


@world.on_call("next")
def next_number(shade):
    shade["number"] = shade.get("number", 0) + 1
    shade.emit("secret")
    return shade["number"]


world.template("shade", behaviour=count_on)
world.spawner("shade", "shade", at=(0, 0))
