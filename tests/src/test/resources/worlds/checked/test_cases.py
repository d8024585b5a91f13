# The word after test_ is the result that CheckTest expects.
import sys
import time


def test_ok_players_are_ordinary_unless_trusted(game):
    assert game.login(trusted=True).command("/staff") == "hello"
    with game.declined("Only trusted"):
        game.login().command("/staff")


def test_ok_events_walls_and_the_store(game):
    ann, bob = game.login("Änn", at=(-3, 0)), game.login(at=(3, 0))
    ann.request("wave", hand="left")
    assert [(m.subject, m.fields) for m in bob.messages("wave")] == [(ann.oid, {"hand": "left"})]
    assert bob.walk_to((3, 5))
    assert not bob.walk_to((3, 30))
    assert ann.see(bob).position[2] < 10
    ann.buy("bread", 2)
    assert ann.inventory() == {"coins": 1, "bread": 2}
    with game.declined():
        ann.buy("bread")


def test_failure_comparison(game):
    assert 1 + 1 == len("<é\0")


def test_failure_until(game):
    game.until(lambda: False, timeout=1)


def test_failure_not_declined(game):
    with game.declined():
        game.login().command("/who")


def test_failure_declined_for_another_reason(game):
    with game.declined("this"):
        game.login().command("/refuse that")


def test_error_unknown_command_is_no_refusal(game):
    with game.declined():
        game.login().command("/typo")


def test_error_hook_fault_that_the_test_catches(game):
    try:
        game.login().command("/divide")
    except Exception:
        pass


def test_error_hook_fault_after_the_last_line(game):
    game.login().command("/later")


def test_error_behaviour_fault(game):
    game.login().run(lambda player: world.spawn("stumbler").oid)
    game.advance(5)


def test_ok_a_choice_reaches_on_create(game):
    assert game.login(chosen={"class": "mage"})["class"] == "Mage"


def test_error_fault_in_on_create_is_no_refusal(game):
    with game.declined():
        game.login(chosen={"class": "unknown"})


def test_error_declined_without_with(game):
    game.declined("this")
    game.login().command("/who")


def test_error_assignment_that_would_change_nothing(game):
    game.login().visible_to = []


def test_error_yields(game):
    yield game.login()


def test_error_returns(game):
    return 1 == 2


def test_error_exits(game):
    sys.exit(0)


def test_ok_a_line_may_be_declined(game):
    ann = game.login()
    with game.declined("Hush"):
        ann.say("boo")
    ann.say("hello")
    assert ann.heard == ["hello"]


def test_error_hangs(game):
    time.sleep(1000)


def test_skipped_after_the_hang(game):
    assert game.now > 0
