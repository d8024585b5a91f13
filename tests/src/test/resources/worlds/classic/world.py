world.marker("spawn", (0, 0))
world.region("yard", [(0, 0), (10, 0), (0, -10)])
world.template("guard", shown_as="Guard", behaviour=world.patrol([(5, 5), (15, 5)], speed=9))
world.spawner("guard", "guard", at=(5, 5))

cave = world.instance_template("cave")
cave.marker("spawn", (70, 0))


@world.on_message("echo")
def echo(player, fields):
    player.send("echoed", action=fields["word"])


@world.on_command("vanish")
def vanish(player, text):
    player.visible_to = []
    player.say("unheard")
    player.push(3, towards=(1000, 0))
