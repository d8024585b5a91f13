# What a hunter can do. Each ability is a message from the client, which may name a "target".
# Other hooks run during a yield, so each looks its target up first and checks everything after.
from health import is_alive
from hunters import require_alive

ARM_REACH = 4
SPELL_REACH = 25
CAST_SECONDS = 1.5
BLAST_RADIUS = 8
POTION_HP = 50

world.property("casting", visibility="public")


def target_oid(fields):
    if type(fields.get("target")) not in (int, long):
        raise Declined("Choose a target.")
    return fields["target"]


def require_foe(player, target, reach):
    require_alive(player)
    if not is_alive(target) or target.kind != "mob" or target.instance != player.instance:
        raise Declined("You cannot attack that.")
    if player.distance_to(target) > reach:
        raise Declined("It is too far away.")
    if not world.line_of_sight(player, target):
        raise Declined("You cannot see it from here.")


def begin(player, ability, cooldown):
    """Starts the cooldown, and gives the answer that tells the client of it."""
    require_alive(player)
    if "casting" in player:
        raise Declined("You are casting.")
    ready_at = player.get("ready_at", {})
    if world.now < ready_at.get(ability, 0):
        raise Declined("That is not ready yet.")
    player["ready_at"] = dict(ready_at, **{ability: world.now + cooldown})
    return {"cooldown": cooldown}


@world.on_message("strike")
def strike(player, fields):
    target = yield world.get(target_oid(fields))
    require_foe(player, target, ARM_REACH)
    answer = begin(player, "strike", cooldown=1)
    yield target.call("hit", attacker=player.oid, damage=9 + player["level"])
    yield answer


@world.on_message("firebolt")
def firebolt(player, fields):
    target = yield world.get(target_oid(fields))
    require_foe(player, target, SPELL_REACH)
    answer = begin(player, "firebolt", cooldown=6)
    player["casting"] = "firebolt"
    player.max_speed = 0
    player.after(CAST_SECONDS, "firebolt", oid=target.oid)
    yield dict(answer, cast=CAST_SECONDS)


@world.on_timer("firebolt")
def release_firebolt(player, oid):
    del player["casting"]
    if not is_alive(player):
        return
    player.max_speed = None
    try:
        target = yield world.get(oid)
        require_foe(player, target, SPELL_REACH)
        yield target.call("hit", attacker=player.oid, damage=25)
    except Declined:
        player.tell("Your firebolt fizzles out.")


@world.on_message("frost")
def frost(player, fields):
    target = yield world.get(target_oid(fields))
    require_foe(player, target, SPELL_REACH)
    answer = begin(player, "frost", cooldown=8)
    yield target.call("hit", attacker=player.oid, damage=5, slow_seconds=4)
    yield answer


@world.on_message("blast")
def blast(player, fields):
    answer = begin(player, "blast", cooldown=10)
    near = yield world.search(kind="mob", within=BLAST_RADIUS)
    hits = [mob.call("hit", attacker=player.oid, damage=15, push_from=player.position)
            for mob in near if is_alive(mob)]
    for hit in hits:
        try:
            yield hit
        except Declined:
            pass  # Someone else has just killed it.
    yield answer


@world.on_message("drink")
def drink(player, fields):
    require_alive(player)
    if player["hp"] == player["max_hp"]:
        raise Declined("You are not hurt.")
    healed = min(player["max_hp"], player["hp"] + POTION_HP)
    yield player.exchange(take={"potion": 1}, set={"hp": healed})


@world.on_message("loot")
def loot(player, fields):
    bags = yield world.search(template="loot", within=ARM_REACH, limit=1)
    require_alive(player)
    if not bags:
        raise Declined("There is nothing to pick up.")
    goods = yield player.pick_up(bags[0], within=ARM_REACH)
    player.tell("You pick up: %s." % ", ".join(sorted(goods)))
    yield goods
