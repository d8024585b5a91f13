# -*- coding: utf-8 -*-
world.marker("spawn", (0, 0))
world.marker("pond", (-40, 0))
world.region("shore", [(-50, -10), (-30, -10), (-30, 10), (-50, 10)])
world.object("bell", at=(-5, 5))
world.object("house", at=(0, 20), size=(12, 8), height=6)
world.object("tower", at=(400, 0), size=(8, 8), perception_radius=600)

world.property("title", visibility="public", persistent=True)
world.property("diary", visibility="private", persistent=True)
world.property("rung", visibility="public", persistent=True)


def heron(mob):
    while True:
        visitor = yield mob.notice("player", within=5)
        mob.face(visitor)
        yield mob.walk_to(mob.random_point(2), speed=1)
        yield 1


world.template("frog", shown_as="Frog", properties={"hp": 3},
               behaviour=[world.flee("fox", within=5), world.wander(radius=2)])
world.template("heron", behaviour=heron)
world.template("fox", behaviour=[world.follow("frog", within=5), world.patrol([(60, 0), (70, 0)])])
world.spawner("frogs", "frog", at="pond", count=2, respawn=10)
world.spawner("heron", "heron", at=(-40, 3))
world.spawner("fox", "fox", at=(60, 0))

cave = world.instance_template("cave", keep_empty=True)
cave.marker("spawn", (0, 0))
cave.spawner("cave frogs", "frog", at=(5, 0), count=3)


@world.on_enter("shore")
def wade(player):
    player.send("splash", depth=1)


@world.on_command("title")
def set_title(player, text):
    if not text:
        raise Declined("Use /title TEXT")
    player.update(title=text, diary={"days": [1, 2.5, True], "mood": u"très bien"})
    return "You are " + text


@world.on_command("ring")
def ring(player, text):
    bells = yield world.search(template="bell")
    yield "Rung %d" % (yield bells[0].call("ring"))


@world.on_call("ring")
def count_ring(bell):
    bell["rung"] = bell.get("rung", 0) + 1
    return bell["rung"]


@world.on_command("cave", trusted=True)
def go_in(player, text):
    yield player.enter("den", template="cave")


@world.on_command("where")
def where(player, text):
    return player.instance


@world.on_message("cast")
def cast(player, fields):
    player.after(0.1, "fade", spell=fields["spell"])
    return {"seconds": 2}


@world.on_timer("fade")
def fade(player, spell):
    player.send("faded", spell=spell)


world.item("potion", price=15, shown_as="Healing potion", limit=99)
world.item("medal", tradable=False)
world.starting_inventory(coins=100)
world.match_mode("duel", size=2, teams=2, instance="cave", duration=600,
                 reward={"coins": 10}, winner_reward={"coins": 20})


@world.on_command("claim")
def claim(player, text):
    granted = yield player.grant("medal", coins=50, key="founder")
    yield "granted" if granted else "had"


@world.on_command("win")
def win(player, text):
    yield world.end_match(winner=player)
