# A small world to start from. Units are metres and seconds, and a point is (x, z).
# docs/scripting.md explains hooks and properties, and docs/mobs.md objects and mobs.
# After an edit, run: bin/multiverse.sh reload

# The ground is flat. docs/terrain.md says how to give it hills from a height map.
world.terrain()

world.marker("spawn", (0, 0))
world.region("meadow", [(10, -15), (40, -15), (40, 15), (10, 15)])
world.object("house", at=(-15, 15), size=(10, 8), height=5)

world.template("sheep", shown_as="Sheep", behaviour=world.wander(region="meadow"))
world.spawner("flock", "sheep", region="meadow", count=5)

world.property("visits", visibility="private", persistent=True)


@world.on_login
def welcome(player):
    player["visits"] = player.get("visits", 0) + 1
    player.tell("Welcome, %s. This is visit %d. Try /sheep." % (player.name, player["visits"]))


@world.on_enter("meadow")
def arrive(player):
    player.tell("You are in the meadow.")


@world.on_command("sheep")
def count_sheep(player, text):
    flock = yield world.search(template="sheep", within=100)
    yield "%d sheep are near." % len(flock)
