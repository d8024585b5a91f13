# -*- coding: utf-8 -*-
# Made world.db, with -a 1, after: echo 'open sesame' | multiverse.sh account add ann


def run(swarm):
    ann, bob = swarm.bot(name=u"Änn", properties={"hair": "red"}), swarm.bot(name="Bob")
    yield ann.login()
    yield bob.login()
    yield ann.teleport((12, -7))
    yield ann.command(u"/title the Bräve")
    yield ann.command("/ring")
    yield ann.command("/claim")
    yield ann.friends.add(bob)
    yield bob.friends.add(ann)
    yield ann.store.buy("potion", count=3, key="first")
    offer = yield ann.store.offer(bob, give={"potion": 1}, want={"coins": 20})
    yield bob.store.accept(offer)
    yield bob.command("/cave")
