# -*- coding: utf-8 -*-
# Finds what populate.py stored, and then plays.


def run(swarm):
    ann, bob = swarm.bot(name=u"Änn"), swarm.bot(name="Bob")
    yield ann.login(), bob.login()
    with swarm.scope("stored"):
        yield find_what_was_stored(ann, bob)
    yield bob.enter_instance("main")
    yield meet(swarm, ann, bob)
    yield duel(ann, bob)


def find_what_was_stored(ann, bob):
    assert ann.position.distance_to((12, -7)) < 0.01
    assert ann.properties["title"] == u"the Bräve"
    assert ann.properties["diary"] == {"days": [1, 2.5, True], "mood": u"très bien"}
    replies = yield bob.command("/where"), ann.command("/ring"), ann.command("/claim")
    assert replies == ("den", "Rung 2", "had"), replies
    yield ann.friends.until(lambda: ann.friends.all.get(bob.name) == "here")
    held = yield ann.store.buy("potion", count=3, key="first"), bob.store.inventory()
    assert held == ({"coins": 125, "medal": 1, "potion": 2}, {"coins": 80, "potion": 1}), held


def meet(swarm, ann, bob):
    assert bob.see(ann).properties == {"title": u"the Bräve"}
    assert "tower" in [entity.name for entity in bob.view]
    heard = bob.once("chat", lambda line: line.sender == ann.oid)
    yield ann.say(u"héllo")
    line = yield heard
    assert line.text == u"héllo"

    yield ann.teleport((-28, 0))
    splash = ann.once("extension", lambda message: message.type == "splash")
    yield ann.walk_to((-33, 0)), splash
    faded = ann.once("extension", lambda message: message.type == "faded")
    answer = yield ann.request("cast", spell="light")
    message = yield faded
    assert answer == {"seconds": 2} and message.fields == {"spell": "light"}

    yield bob.drop_link()
    yield swarm.sleep(0.1)
    yield bob.resume()
    try:
        yield bob.command("/title")
    except BotError as refusal:
        assert "Use /title TEXT" in unicode(refusal)
    else:
        assert False, "the command was not declined"


def duel(ann, bob):
    yield ann.match.queue("duel"), bob.match.queue("duel")
    yield ann.match.started(), bob.match.started()
    yield ann.command("/win")
    won, lost = yield ann.match.finished(), bob.match.finished()
    assert (won.outcome, won.reward, lost.outcome) == ("won", {"coins": 30}, "lost")
