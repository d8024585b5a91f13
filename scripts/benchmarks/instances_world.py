# The world of `scripts/bench.sh instances`: each instance has an object and three mobs that stand.
world.marker("spawn", (0, 0))
world.template("guard", properties={"hp": 3})

cave = world.instance_template("cave", keep_empty=True)
cave.marker("spawn", (0, 0))
cave.region("way out", [(-3, 8), (3, 8), (3, 12), (-3, 12)])
cave.object("chest", at=(-5, 0))
cave.spawner("guards", "guard", at=(5, 0), count=3)


@world.on_message("create", trusted=True)
def create(player, fields):
    yield world.create_instance("cave-%d" % fields["number"], "cave")


@world.on_message("destroy", trusted=True)
def destroy(player, fields):
    yield world.destroy_instance("cave-%d" % fields["number"])


@world.on_message("count", trusted=True)
def count(player, fields):
    return {"caves": world.instances.values().count("cave")}
