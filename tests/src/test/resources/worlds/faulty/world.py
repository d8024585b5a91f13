# A world with a hook for each way in which a bot's request can go wrong.
world.marker("spawn", (0, 0))
world.region("trap", [(104, -20), (130, -20), (130, 20), (104, 20)])
world.item("bread", price=2)
world.starting_inventory(coins=2)
world.property("lamp", visibility="public")


@world.on_enter("trap")
def send_back(player):
    player.teleport((100, 0))


@world.on_command("light")
def light(player, text):
    player["lamp"] = text


@world.on_command("early")
def early(player, text):
    raise Declined("Not ready")


@world.on_message("early")
def too_early(player, fields):
    raise Declined("Not ready")


@world.on_command("crash")
def crash(player, text):
    return 1 / 0


@world.on_command("curse")
def curse(player, text):
    player["cursed"] = True


@world.on_logout
def part(player):
    assert "cursed" not in player
