world.marker("spawn", (0, 0))
world.object("wall", at=(0, 10), size=(10, 1))
world.item("bread", price=2)
world.starting_inventory(coins=5)


def stumble(mob):
    yield 1
    raise ValueError("in a behaviour")


world.template("stumbler", behaviour=stumble)
world.on_command("divide")(lambda player, text: 1 / 0)
world.on_command("later")(lambda player, text: player.after(0.7, "divide"))
world.on_timer("divide")(lambda player: 1 / 0)
world.on_command("staff", trusted=True)(lambda player, text: "hello")
world.on_message("wave")(lambda player, fields: player.emit("wave", **fields))


@world.on_command("refuse")
def refuse(player, text):
    raise Declined(text)


world.on_chat(lambda player, channel, text: refuse(player, "Hush") if text == "boo" else None)
world.property("class", persistent=True)


@world.on_create
def create(character, chosen):
    character["class"] = {"": None, "mage": "Mage"}[chosen.get("class", "")]
