from scenes import hunter, kill_one


def test_the_quest_counts_kills_once_it_is_taken_and_pays_once(game):
    ann = hunter(game)
    kill_one(game, ann)
    with game.declined("camp"):
        ann.command("/quest")
    for wanted in (3, 2, 1):
        ann.teleport("camp")
        assert "kill %d" % wanted in ann.command("/quest")
        kill_one(game, ann)
    ann.teleport("camp")
    assert ann.command("/quest") == "The ranger pays you."
    assert "no more work" in ann.command("/quest")
    assert ann.inventory() == {"coins": 130, "bread": 3, "potion": 1}


def test_the_merchant_buys_and_sells(game):
    ann = game.login("Ann", at="camp")
    with game.declined("you have none"):
        ann.command("/sell")
    ann.grant({"pelt": 2, "fang": {"length": 7}})
    assert ann.command("/sell") == "The merchant pays 13 coins."
    ann.command("/buy")
    assert ann.inventory() == {"coins": 103, "bread": 3, "potion": 1}


def test_the_board_ranks_kills_and_outlasts_a_restart(game):
    ann, bob = hunter(game), hunter(game, "Bob")
    assert ann.command("/top") == "Nobody has a kill."
    for player in (ann, bob, bob):
        kill_one(game, player)
    game.restart()
    assert game.login().command("/top") == "Bob 2, Ann 1"


def test_the_camp_heals_and_is_the_only_way_home(game):
    ann = hunter(game)
    ann.update(hp=10)
    for escape in ("/home", "/hunt"):
        with game.declined():
            ann.command(escape)
    ann.teleport("camp")
    assert ann["hp"] == 100
    ann.command("/home")
    assert (ann.position, ann.shown) == ((0, 0, 0), {"level": 1})
