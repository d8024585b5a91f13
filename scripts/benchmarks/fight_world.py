# The rules of `scripts/bench.sh fight`: a strike takes a hit point from the nearest other player.
REACH = 30
FULL_HP = 100

world.marker("spawn", (0, 0))
world.property("hp", visibility="public")


@world.on_login
def arrive(player):
    player["hp"] = FULL_HP


@world.on_message("strike")
def strike(player, fields):
    near = yield world.search(kind="player", within=REACH, limit=1)
    if near:
        yield near[0].call("hurt", attacker=player.oid)
    yield {"victim": near[0].oid if near else 0}


@world.on_call("hurt")
def hurt(victim, attacker):
    victim["hp"] = victim["hp"] - 1 or FULL_HP
    victim.emit("hit", attacker=attacker, damage=1)
