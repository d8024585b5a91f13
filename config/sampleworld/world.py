# A village around the origin, with open ground beyond it. Units are metres and seconds, and a
# point is (x, z). docs/mobs.md explains the buildings and the mobs.
import random


def box(x, z, width, depth):
    west, east, south, north = x - width / 2.0, x + width / 2.0, z - depth / 2.0, z + depth / 2.0
    return [(west, south), (east, south), (east, north), (west, north)]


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
    for z in (-90, 90):
        world.object("wall", at=(x, z), size=(80, 1.5), height=3)
world.object("well", at=(10, 12), size=(3, 3), height=1.2)
world.object("tower", at=(68, -68), size=(8, 8), height=24, perception_radius=600)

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
