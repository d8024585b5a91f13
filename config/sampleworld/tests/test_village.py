def test_the_gate_opens_and_shuts(game):
    ann = game.login("Ann")
    ann.teleport("gate")
    assert not ann.walk_to((0, 100))
    assert ann.command("/gate") == "The gate is open."
    assert ann.walk_to((0, 100))
    assert ann.command("/gate") == "The gate is shut."
    assert not ann.walk_to((0, 80))


def test_the_forest_lies_on_a_hill(game):
    ann = game.login("Ann")
    ann.teleport("forest")
    assert ann.position[1] == ann.run(lambda player: world.height_at("forest")) > 5
