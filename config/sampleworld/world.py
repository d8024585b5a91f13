# A village around the origin, with open ground beyond it. Units are metres and seconds.


def box(x, z, width, depth):
    west, east, south, north = x - width / 2.0, x + width / 2.0, z - depth / 2.0, z + depth / 2.0
    return [(west, south), (east, south), (east, north), (west, north)]


world.marker("spawn", (0, 0))
world.marker("market", (0, 45))
world.marker("pasture", (-120, -90))
world.marker("forest", (130, 110))

world.region("village", box(0, 0, 180, 180))
world.region("market", box(0, 45, 50, 30))
world.region("pasture", box(-120, -90, 50, 70))
world.region("forest", [(100, 80), (160, 75), (170, 100), (140, 140), (100, 130)])

for x, z in [(-45, 20), (-50, 50), (45, 25), (50, 55), (-40, -35), (-15, -55), (20, -50), (50, -30)]:
    world.structure("house", box(x, z, 14, 10), 6)
world.structure("well", box(10, 12, 3, 3), 1.2)
world.structure("tower", box(70, -70, 8, 8), 24)
for x in (-50, 50):
    for z in (-90, 90):
        world.structure("wall", box(x, z, 80, 1.5), 3)

world.spawner("Guard", "guard", 4, world.patrol(box(0, 0, 160, 160), 2.5, 3))
world.spawner("Villager", "villager", 8, world.wander((0, 40), 22, 1.3, 8))
world.spawner("Sheep", "sheep", 12, world.wander((-120, -90), 24, 0.8, 10))
world.spawner("Wolf", "wolf", 3, world.wander((130, 105), 24, 3, 5))
