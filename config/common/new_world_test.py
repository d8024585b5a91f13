# Tests of the world's rules. Each gets a fresh world, whose clock moves only when the test says so.
# docs/testing.md explains them. Run them with: bin/multiverse.sh check WORLD


def test_visits_are_counted(game):
    ann = game.login("Ann")
    ann.logout()
    ann.login()
    assert ann["visits"] == 2
    assert ann.heard[-1] == "Welcome, Ann. This is visit 2. Try /sheep."


def test_the_meadow_greets_whoever_walks_in(game):
    ann = game.login("Ann")
    ann.walk_to((20, 0))
    assert "You are in the meadow." in ann.heard


def test_a_lost_sheep_comes_back(game):
    ann = game.login("Ann")
    game.search(template="sheep")[0].despawn()
    assert ann.command("/sheep") == "4 sheep are near."
    game.advance(31)
    assert ann.command("/sheep") == "5 sheep are near."
