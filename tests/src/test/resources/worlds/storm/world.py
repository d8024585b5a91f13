"""The storm's game. Each rule leaves a trace that GameCheck can count."""
import chat
import ground
import spells
import stored

world.marker("spawn", (0, 0))
world.item("potion")
world.item("ticket")
world.starting_inventory(items={"potion": 1000})
for name in ("wages", "drunk", "bonus", "serial"):
    world.property(name, "private", persistent=True)
world.object("counter", at=(-30, 5))
world.object("printer", at=(30, -5))
world.template("imp", kind="object", size=(3, 3), height=1)
# Wolves rest for so long that most stand still at the final check.
world.template("wolf", behaviour=world.wander(radius=30, speed=8, rest=10))
world.spawner("wolves", "wolf", at=(0, 0), count=4, radius=30)


@world.on_login
def hire(player):
    player.every(2, "wage")


@world.on_timer("wage")
def wage(player):
    number = player["wages"] = player.get("wages", 0) + 1
    yield player.grant(coins=10)
    player.emit("wage", number=number)
    player.tell("wage %d" % number)


@world.on_command("drink")
def drink(player, text):
    yield player.exchange(take="potion", set={"drunk": player.get("drunk", 0) + 1})
    yield "drunk %d" % player["drunk"]


@world.on_command("bonus")
def bonus(player, text):
    if player.get("bonus"):
        # This reply waits for no store, so the property may yet die with both of its copies.
        return "again"
    player["bonus"] = 1
    player.grant(coins=1)
    return "bonus 1"


@world.on_command("ask")
def ask(player, text):
    found = yield world.search(name=text, of=(0, 0), within=40)
    if not found:
        raise Declined("It is between two owners")
    yield (yield found[0].call(text, player=player.oid))


@world.on_call("counter")
def count(counter, player):
    counter["number"] = counter.get("number", 0) + 1
    return "number %d" % counter["number"]


@world.on_call("printer")
def print_ticket(printer, player):
    serial = printer["serial"] = printer.get("serial", 0) + 1
    yield world.entity(player).grant("ticket")
    yield "ticket %d" % serial


@world.on_command("conjure")
def conjure(player, text):
    return "conjured %d" % world.spawn("imp").oid


@world.on_command("banish")
def banish(player, text):
    yield world.entity(int(text)).despawn()
    yield "banished " + text
