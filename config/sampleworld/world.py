# A village around the origin, with open ground beyond it. Units are metres and seconds, and a
# point is (x, z). docs/mobs.md explains the buildings and the mobs, and docs/scripting.md the
# hooks at the end.
import random
from datetime import date


def box(x, z, width, depth):
    west, east, south, north = x - width / 2.0, x + width / 2.0, z - depth / 2.0, z + depth / 2.0
    return [(west, south), (east, south), (east, north), (west, north)]


# The ground is level in the village and at the hunters' camp, with gentle hills all round.
# scripts/make_hills.py makes the height map, and docs/terrain.md explains it.

world.terrain("hills.png", size=2048, height=80)

# Places

world.marker("spawn", (0, 0))
world.marker("well", (10, 9))
world.marker("market", (0, 45))
world.marker("pasture", (-120, -90))
world.marker("forest", (130, 110))

world.region("village", box(0, 0, 180, 180))
world.region("market", box(0, 45, 50, 30))
world.region("pasture", box(-120, -90, 50, 70))
world.region("forest", [(100, 80), (160, 75), (170, 100), (140, 140), (100, 130)])

# Buildings. Nobody can walk through an object that has a size.

HOUSES = [(-45, 20), (-50, 50), (45, 25), (50, 55), (-40, -35), (-15, -55), (20, -50), (50, -30)]
for number, place in enumerate(HOUSES):
    world.object("house", at=place, size=(14, 10), height=6, facing=number * 25)
for x in (-14, 14):
    for z in (38, 52):
        world.object("stall", at=(x, z), size=(4, 3), height=2.8)
for x in (-50, 50):
    world.object("wall", at=(x, -90), size=(80, 1.5), height=3)
for x in (-47, 47):
    world.object("wall", at=(x, 90), size=(86, 1.5), height=3)
world.object("well", at=(10, 12), size=(3, 3), height=1.2)
world.object("tower", at=(68, -68), size=(8, 8), height=24, perception_radius=600)

# The gate behind the market. It is solid until someone opens it.

world.marker("gate", (0, 80))
world.object("gate", at=(0, 90), size=(8, 1), height=4)


@world.on_command("gate")
def use_gate(player, text):
    gates = yield world.search(template="gate", within=15)
    if not gates:
        raise Declined("Go to the gate, behind the market.")
    yield (yield gates[0].call("swing"))


@world.on_call("swing")
def swing(gate):
    gate.solid = not gate.solid
    return "The gate is shut." if gate.solid else "The gate is open."


# Guards walk the bounds, and challenge whoever they meet.


def challenge(guard, stranger):
    guard.face(stranger)
    guard.say("Mind the wolves in the forest, %s." % stranger.name)
    yield 2


world.template("guard", shown_as="Guard", behaviour=[
    world.react("player", within=3, run=challenge),
    world.patrol(box(0, 0, 160, 160), speed=2.5),
])
for number, corner in enumerate(box(0, 0, 160, 160)):
    world.spawner("guard %d" % number, "guard", at=corner)

# Villagers go about their day, which is a generator: each yield is something that takes time.


def errands(villager):
    while True:
        yield villager.walk_to(villager.random_point(12))
        yield random.uniform(3, 12)
        yield villager.walk_to(random.choice(["well", "market", random.choice(HOUSES)]))
        yield random.uniform(2, 6)


world.template("villager", shown_as="Villager", behaviour=[world.flee("wolf", within=10), errands])
world.spawner("villagers", "villager", region="market", count=8)

# Sheep are shy. Wolves chase players, but not for long, nor far from home.

world.template("sheep", shown_as="Sheep", behaviour=[
    world.flee("player", within=5, speed=4),
    world.wander(region="pasture", stride=8, speed=0.8, rest=10),
])
world.spawner("flock", "sheep", region="pasture", count=12)

world.template("wolf", shown_as="Wolf", behaviour=[
    world.follow("player", within=25, speed=6, leash=70, give_up=15),
    world.wander(region="forest", speed=2.5),
])
world.spawner("pack", "wolf", at="forest", radius=15, count=3, respawn=30)

# The greeter hands out keys. Its behaviour runs where the mobs think, and its hook where the
# greeter is, which may be another world manager than the player's.

world.property("key", visibility="private", persistent=True)
world.property("keys_given", visibility="public", persistent=True)


def greet(greeter, visitor):
    greeter.face(visitor)
    greeter.say("Welcome, %s! Type /key, and the portal will open for you." % visitor.name)
    yield 3


world.template("greeter", shown_as="Greeter", behaviour=world.react("player", within=4, run=greet))
world.spawner("greeter", "greeter", at=(-5, 7), facing=145)


@world.on_command("key")
def ask_for_key(player, text):
    if "key" not in player:
        greeters = yield world.search(template="greeter", within=15)
        if not greeters:
            raise Declined("Find the greeter, near the well.")
        player["key"] = yield greeters[0].call("give_key")
    yield "You hold key number %d. The portal is behind the greeter." % player["key"]


@world.on_call("give_key")
def give_key(greeter):
    greeter["keys_given"] = greeter.get("keys_given", 0) + 1
    return greeter["keys_given"]


# The store. A grant is made only once for its key, so a key with the date makes a daily gift.
# The gift cannot be traded, or a player could collect it with one new character after another.

world.item("bread", price=2, shown_as="Bread")
world.item("potion", price=15, shown_as="Healing potion", limit=99)
world.item("lantern", price=60, shown_as="Lantern", limit=1)
world.item("charm", shown_as="Lucky charm", tradable=False)
world.starting_inventory(coins=100, items={"bread": 3})
world.property("meals", persistent=True)


@world.on_command("eat")
def eat(player, text):
    yield player.exchange(take={"bread": 1}, set={"meals": player.get("meals", 0) + 1})
    yield "That was good bread."


@world.on_command("wish")
def wish(player, text):
    granted = yield player.grant("charm", key="wish of %s" % date.today())
    yield "The well gives you a charm." if granted else "One wish a day."


# The portal leads to an instance: each player has a glade of their own.

world.marker("portal", (-16, 14))
world.object("portal", at=(-16, 20))
world.region("portal", box(-16, 20, 4, 4))

glade = world.instance_template("glade")
glade.terrain()
glade.marker("spawn", (0, 0))
glade.object("portal", at=(0, -12))
glade.region("way home", box(0, -12, 4, 4))
glade.region("pasture", box(0, 25, 40, 30))
glade.object("well", at=(12, 5), size=(3, 3), height=1.2)
glade.spawner("flock", "sheep", region="pasture", count=5,
              behaviour=glade.wander(region="pasture", stride=8, speed=0.8))


@world.on_enter("portal")
def step_through(player):
    if "key" in player:
        yield player.enter("glade-%d" % player.oid, template="glade")
        player.tell("This glade is yours alone. Its portal leads home.")


@world.on_enter("way home")
def go_home(player):
    yield player.enter("main", at="portal")


# Matches. Each is played in a fresh arena, and whoever reaches the shrine wins it for their team.
# An errand is for a party of two, with nobody to wait for. A drill simply runs out its time.

arena = world.instance_template("arena")
arena.terrain()
arena.marker("spawn", (0, -30))
arena.marker("team 1", (-30, 0))
arena.marker("team 2", (30, 0))
arena.object("well", at=(0, 30), size=(3, 3), height=1.2)
arena.region("shrine", box(0, 30, 8, 8))

RACE = "Be the first to reach the shrine."
world.match_mode("duel", size=2, teams=2, instance="arena", duration=120, goal=RACE,
                 reward={"coins": 5}, winner_reward={"coins": 20})
world.match_mode("skirmish", size=8, teams=2, instance="arena", duration=60, goal=RACE,
                 reward={"coins": 10}, winner_reward={"coins": 20, "potion": 1})
world.match_mode("errand", size=2, instance="arena", duration=30, goal="Reach the shrine in time.",
                 winner_reward={"coins": 10})
world.match_mode("drill", size=4, instance="arena", duration=10, goal="Stay until the time is up.",
                 reward={"coins": 10})


@world.on_enter("shrine")
def reach_shrine(player):
    match = yield world.match()
    if match["mode"] != "drill":
        yield world.end_match(winner=player)


# The hunt is a small action game, far from the village and on the line x = 0, where two world
# managers meet. Its rules are in the modules beside this file. docs/sample-game.md explains them.

world.marker("camp", (0, -522))
world.region("camp", box(0, -525, 30, 24))
world.region("hunting ground", box(0, -665, 240, 170))

import abilities  # noqa: E402
import camp  # noqa: E402
import hunters  # noqa: E402
import wolves  # noqa: E402
