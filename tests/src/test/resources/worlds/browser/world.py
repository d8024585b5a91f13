world.terrain()
world.marker("spawn", (0, -25))
world.marker("market", (0, 45))
world.region("market", [(-10, 35), (10, 35), (10, 55), (-10, 55)])
world.object("house", footprint=[(-5, 60), (5, 60), (5, 66), (-5, 66)], height=6)
world.object("beacon", at=(0, -400), perception_radius=1000)

cellar = world.instance_template("cellar")
cellar.marker("spawn", (70, 0))
cellar.marker("racks", (70, 20))

world.item("map", price=30, shown_as="<b>Map</b>")
world.item("sword", shown_as="Sword", unique=True)
world.starting_inventory(coins=50)
world.match_mode("duel", size=2, teams=2, instance="cellar", winner_reward={"coins": 7},
                 goal="Empty the <b>racks</b>.")
world.match_mode("errand", size=2, instance="cellar")

world.property("title", visibility="public")
world.property("gold", visibility="private")


@world.on_command("knight")
def knight(player, text):
    player["title"] = text or None
    player["gold"] = [1, 2]


world.template("crier")


@world.on_spawn("crier")
def cry(crier):
    crier.say("Oyez")
    crier.despawn()


@world.on_command("news")
def news(player, text):
    player.tell("A crier comes")
    yield world.spawn("crier", at=player)


world.property("hp", visibility="public")
world.property("max_hp", visibility="public")
world.property("abilities", visibility="private")
world.template("wolf", shown_as="<b>Wolf</b>", properties={"hp": 30, "max_hp": 40})


@world.on_command("arm")
def arm(player, text):
    """Each test has its own text, and so its own wolf, far from the others."""
    more = ["firebolt %d" % n for n in range(7)] if "teeth" in text else []
    player.update(hp=50, max_hp=100, abilities=["strike", "<i>wish</i>"] + more)
    x = 300 + 300 * len(text)
    player.teleport((x, 300))
    world.spawn("wolf", at=(x + 3, 296))


@world.on_command("flood")
def flood(player, text):
    for line in range(40):
        player.tell("Line %d is so long that it takes up more than one row of the log." % line)


@world.on_message("strike")
def strike(player, fields):
    if "target" not in fields:
        raise Declined("Choose a target")
    yield world.entity(fields["target"]).call("hurt")
    yield {"cooldown": 600, "cast": 600}


@world.on_call("hurt")
def hurt(wolf):
    wolf["hp"] -= 15
    wolf.every(0.3, "bleed")


@world.on_timer("bleed")
def bleed(wolf):
    """A hit shows for only a second, which a test on a busy machine could miss."""
    wolf.emit("hit", damage=15)


@world.on_command("slow")
def slow(player, text):
    player.max_speed = 2
    player.push(10, towards=(100, player.position[2]))


@world.on_command("forge")
def forge(player, text):
    yield player.grant({"sword": {"damage": 7, "edge": text}})
