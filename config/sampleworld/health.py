# Hit points, for hunters and wolves alike. The page draws a bar for whoever has "hp" and "max_hp",
# and a number for each "hit" event.

world.property("hp", visibility="public")
world.property("max_hp", visibility="public")


def is_alive(entity):
    """False too for one who does not fight, and for None, which world.get gives if it has gone."""
    return entity is not None and entity.get("hp", 0) > 0


def hurt(victim, damage, attacker):
    victim["hp"] = max(0, victim["hp"] - damage)
    victim.emit("hit", damage=damage, attacker=attacker)
