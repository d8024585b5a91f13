# What the tests begin with. Fights are staged far from the pack, so that no other wolf joins in,
# and across x = 0, so that the two sides are on different world managers.
Z = -1500


def hunter(game, name="Ann", x=-1):
    player = game.login(name)
    player.command("/hunt")
    player.teleport((x, Z))
    return player


def wolf(game, player, x=1, **properties):
    """A wolf that stays where it is put, until its max_speed is reset."""
    oid = player.run(lambda _: world.spawn("dire wolf", at=(x, Z), properties=properties).oid)
    spawned = game.entity(oid)
    set_speed(spawned, 0)
    spawned.teleport((x, Z))
    return spawned


def set_speed(entity, speed):
    entity.run(lambda own: setattr(own, "max_speed", speed))


def kill_one(game, player):
    player.teleport((-1, Z))
    game.advance(1)
    player.request("strike", target=wolf(game, player, hp=1).oid)
    game.advance(0.5)
