world.marker("spawn", (0, -25))
world.marker("market", (0, 45))
world.region("market", [(-10, 35), (10, 35), (10, 55), (-10, 55)])
world.object("house", footprint=[(-5, 60), (5, 60), (5, 66), (-5, 66)], height=6)
