"""Hills, of which many are too steep, and a gate. GroundCheck plays with them."""
world.terrain("../../../../../../config/sampleworld/hills.png", size=700, height=80)
world.object("gate", at=(0, 20), size=(200, 1))


@world.on_command("swing")
def swing(player, text):
    found = yield world.search(name="gate", of=(0, 20), within=1)
    if not found:
        raise Declined("It is between two owners")
    yield found[0].call("swing")
    yield "swung"


@world.on_call("swing")
def swing_gate(gate):
    gate.solid = not gate.solid


@world.on_command("survey")
def survey(player, text):
    found = yield world.search(name="gate", of=(0, 20), within=1)
    sees = world.line_of_sight((0, 17), (0, 23))
    yield "%s, %s" % ("shut" if found[0].solid else "open", "clear" if sees else "hidden")
