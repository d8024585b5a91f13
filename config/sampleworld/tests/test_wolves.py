from scenes import Z, hunter, kill_one, set_speed, wolf


def test_a_wolf_attacks_a_hunter_and_leaves_other_players_alone(game):
    walker = game.login("Walker", at=(0, Z))
    foe = wolf(game, walker)
    set_speed(foe, None)
    game.advance(10)
    assert walker.shown == {} and not walker.messages("hit")
    ann = hunter(game)
    ann.teleport(foe)
    game.until(lambda: ann["hp"] == 92)


def test_a_wolf_goes_for_whoever_hurt_it_most(game):
    ann, bob = hunter(game, x=-15), hunter(game, "Bob", x=15)
    foe = wolf(game, ann)
    set_speed(foe, None)
    foe.call("hit", attacker=ann.oid, damage=5)
    game.until(lambda: ann["hp"] < 100)
    foe.call("hit", attacker=bob.oid, damage=20)
    game.until(lambda: bob["hp"] < 100)
    bob.logout()
    wounded = ann["hp"]
    game.until(lambda: ann["hp"] < wounded)


def test_a_wolf_heals_when_its_enemy_gets_away(game):
    ann = hunter(game)
    foe = wolf(game, ann)
    ann.request("strike", target=foe.oid)
    set_speed(foe, None)
    ann.walk_to((-90, Z))
    assert foe["hp"] == 60
    assert foe.position[0] > -45


def test_the_dead_cannot_act_and_wake_in_the_camp(game):
    ann = hunter(game)
    ann.update(hp=8)
    foe = wolf(game, ann)
    game.until(lambda: ann["hp"] == 0)
    game.advance(1)
    assert not ann.walk_to((-9, Z))
    assert ann.position == (-1, 0, Z)
    with game.declined("You are dead"):
        ann.request("strike", target=foe.oid)
    game.advance(5)
    assert ann["hp"] == 100
    assert ann.position == (0, 0, -522)
    assert ann.walk_to((5, -520))


def test_all_who_fought_gain_experience_and_one_gets_the_loot(game):
    ann, bob, idler = hunter(game), hunter(game, "Bob", x=2), hunter(game, "Idler", x=30)
    foe = wolf(game, ann, hp=20)
    for player in (ann, bob):
        player.request("strike", target=foe.oid)
    game.until(lambda: game.search("loot"))
    idler.teleport(foe)
    assert (ann["xp"], bob["xp"], idler.get("xp")) == (25, 25, None)
    loot = game.search("loot")[0]
    assert ann.see(loot) and not idler.see(loot)
    with game.declined("nothing to pick up"):
        idler.request("loot")
    ann.send("loot")
    bob.send("loot")
    game.until(lambda: not loot.exists)
    assert sorted(player.inventory().get("pelt", 0) for player in (ann, bob)) == [0, 1]


def test_a_wolf_dies_once_and_comes_back(game):
    ann = hunter(game)
    foe = game.search("dire wolf")[0]
    foe.call("hit", attacker=ann.oid, damage=60)
    with game.declined("dead already"):
        foe.call("hit", attacker=ann.oid, damage=60)
    game.until(lambda: not foe.exists, timeout=11)
    game.until(lambda: foe.exists, timeout=11)
    assert (foe["hp"], ann["xp"], len(game.search("loot"))) == (60, 25, 1)
    game.advance(45)
    assert not game.search("loot")


def test_a_level_makes_a_hunter_stronger_for_good(game):
    ann = hunter(game)
    ann.update(xp=90)
    kill_one(game, ann)
    game.restart()
    ann.login()
    assert "hp" not in ann
    ann.command("/hunt")
    assert (ann["xp"], ann["level"], ann["hp"]) == (115, 2, 110)
