from scenes import Z, hunter, wolf


def test_a_strike_hurts_and_onlookers_see_it(game):
    ann, bob = hunter(game), game.login("Bob", at=(20, Z))
    foe = wolf(game, ann)
    assert ann.request("strike", target=foe.oid) == {"cooldown": 1}
    assert bob.see(foe)["hp"] == 50
    hits = [hit.fields for hit in bob.messages("hit") if hit.subject == foe.oid]
    assert hits == [{"damage": 10, "attacker": ann.oid}]


def test_strikes_that_come_together_land_once(game):
    ann = hunter(game)
    foe = wolf(game, ann)
    for _ in range(5):
        ann.send("strike", target=foe.oid)
    game.advance(0.5)
    assert foe["hp"] == 50
    with game.declined("not ready"):
        ann.request("strike", target=foe.oid)
    game.advance(0.5)
    ann.request("strike", target=foe.oid)
    assert foe["hp"] == 40


def test_only_a_hunter_can_attack_and_only_a_wolf_in_reach(game):
    ann, bob, walker = hunter(game), hunter(game, "Bob"), game.login(at=(11, Z))
    foe = wolf(game, ann, x=10)
    with game.declined("too far"):
        ann.request("strike", target=foe.oid)
    with game.declined("/hunt"):
        walker.request("strike", target=foe.oid)
    for oid in (bob.oid, ann.oid, game.search("sheep")[0].oid, 999999):
        with game.declined("cannot attack"):
            ann.request("frost", target=oid)
    for target in (None, "wolf", 1.5, True):
        with game.declined("Choose a target"):
            ann.request("strike", target=target)
    assert foe["hp"] == 60


def test_a_firebolt_roots_its_caster_and_lands_after_the_cast(game):
    ann = hunter(game)
    foe = wolf(game, ann, x=20)
    ann.request("firebolt", target=foe.oid)
    with game.declined("casting"):
        ann.request("frost", target=foe.oid)
    assert not ann.walk_to((-6, Z))
    assert foe["hp"] == 60
    game.advance(1.5)
    assert foe["hp"] == 35
    assert ann.walk_to((0, Z))
    with game.declined("not ready"):
        ann.request("firebolt", target=foe.oid)


def test_a_firebolt_fizzles_if_its_target_has_gone(game):
    ann = hunter(game)
    foe = wolf(game, ann, x=20)
    ann.request("firebolt", target=foe.oid)
    foe.despawn()
    game.until(lambda: "Your firebolt fizzles out." in ann.heard)


def test_a_cast_outlasts_a_crash(game):
    ann = hunter(game, x=-10)
    foe = wolf(game, ann, x=10)
    ann.request("firebolt", target=foe.oid)
    game.crash(ann)
    game.until(lambda: foe["hp"] == 35)
    assert "casting" not in ann


def test_frost_slows_a_wolf_for_a_while(game):
    ann = hunter(game)
    foe = wolf(game, ann, x=23)
    ann.request("frost", target=foe.oid)
    game.advance(3)
    assert 16 < foe.distance_to(ann) < 20
    game.advance(4)
    assert foe.distance_to(ann) < 3


def test_a_blast_hits_and_throws_back_every_wolf_near(game):
    ann = hunter(game)
    west, east, far = wolf(game, ann, x=-4), wolf(game, ann, x=2), wolf(game, ann, x=12)
    ann.request("blast")
    game.advance(0.5)
    assert (west["hp"], east["hp"], far["hp"]) == (45, 45, 60)
    assert (round(west.position[0]), round(east.position[0])) == (-9, 7)


def test_a_potion_heals_and_is_used_up(game):
    ann = hunter(game)
    ann.grant("potion")
    with game.declined("not hurt"):
        ann.request("drink")
    ann.update(hp=20)
    ann.request("drink")
    with game.declined("potion"):
        ann.request("drink")
    assert ann["hp"] == 70
