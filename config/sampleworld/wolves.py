# Dire wolves. A wolf's "threat" holds the damage that each hunter, by OID, has done to it. It goes
# for the one with the most, and all who have hurt it share in its death.
import random

from health import hurt, is_alive

BITE_DAMAGE = 8
BITE_REACH = 3
BITE_SECONDS = 1.5
SLOW_SPEED = 2
CORPSE_SECONDS = 10
LOOT_SECONDS = 60
XP = 25

world.item("pelt", shown_as="Wolf pelt")
world.item("fang", shown_as="Dire fang", unique=True)
world.template("loot", shown_as="Loot", kind="object")


def sniff(wolf, player):
    if is_alive(wolf) and player.properties.get("hp"):
        wolf.call("scent", hunter=player.oid)


world.template("dire wolf", shown_as="Dire wolf", properties={"hp": 60, "max_hp": 60}, behaviour=[
    world.react("player", within=8, run=sniff),
    world.wander(radius=10),
])
world.spawner("dire wolves", "dire wolf", region="hunting ground", count=80, respawn=10)


def worst_enemy(wolf):
    threat = wolf["threat"]
    return int(max(threat, key=threat.get))


def pursue(wolf):
    wolf.chase(worst_enemy(wolf), speed=6, leash=40, then="lost")


def anger(wolf, hunter, amount):
    threat = wolf.get("threat", {})
    if not threat:
        wolf.every(BITE_SECONDS, "bite")
    threat[str(hunter)] = threat.get(str(hunter), 0) + amount
    wolf["threat"] = threat
    pursue(wolf)


def forget(wolf, hunter):
    threat = wolf.get("threat", {})
    threat.pop(str(hunter), None)
    wolf["threat"] = threat
    if threat:
        pursue(wolf)
    else:
        wolf.stop()
        wolf.cancel("bite")
        wolf["hp"] = wolf["max_hp"]


@world.on_call("scent")
def scent(wolf, hunter):
    if is_alive(wolf) and not wolf.get("threat"):
        anger(wolf, hunter, 0)


@world.on_call("lost")
def lost(wolf):
    forget(wolf, worst_enemy(wolf))


@world.on_timer("bite")
def bite(wolf):
    hunter = worst_enemy(wolf)
    try:
        victim = yield world.get(hunter)
        if is_alive(wolf) and not is_alive(victim):
            forget(wolf, hunter)
        elif is_alive(wolf) and wolf.distance_to(victim) <= BITE_REACH:
            yield victim.call("bitten", damage=BITE_DAMAGE, attacker=wolf.oid)
    except Declined:
        pass  # The victim has just died or left, which the next bite will find.


@world.on_call("hit")
def hit(wolf, attacker, damage, slow_seconds=0, push_from=None):
    if not is_alive(wolf):
        raise Declined("It is dead already.")
    hurt(wolf, damage, attacker)
    anger(wolf, attacker, damage)
    if not is_alive(wolf):
        die(wolf)
    elif slow_seconds:
        wolf.max_speed = SLOW_SPEED
        wolf.after(slow_seconds, "thaw")
    elif push_from:
        wolf.push(5, away_from=push_from)


@world.on_timer("thaw")
def thaw(wolf):
    wolf.max_speed = None


def die(wolf):
    wolf.stop()
    wolf.max_speed = 0
    wolf.cancel("bite")
    wolf.cancel("thaw")
    wolf.after(0, "reward")
    wolf.after(CORPSE_SECONDS, "decay")


@world.on_timer("reward")
def reward(wolf):
    hunters = [int(oid) for oid, damage in wolf["threat"].items() if damage]
    goods = {"pelt": 1, "coins": random.randint(1, 5)}
    if random.random() < 0.2:
        goods["fang"] = {"length": random.randint(5, 12)}
    world.spawn("loot", at=wolf, properties={"loot": goods}, visible_to=hunters)
    for credit in [world.entity(oid).call("killed", xp=XP) for oid in hunters]:
        try:
            yield credit
        except Declined:
            pass  # That hunter has logged out.


@world.on_spawn("loot")
def drop(loot):
    loot.after(LOOT_SECONDS, "decay")


@world.on_timer("decay")
def decay(entity):
    entity.despawn()
