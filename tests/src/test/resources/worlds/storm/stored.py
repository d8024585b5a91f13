"""The storm's loot, tables and offline characters, for StoredDataCheck. Each text is a new tag."""
world.item("gem", unique=True)
world.template("bag")
for name in ("born", "tallies", "fans"):
    world.property(name, persistent=True)
board = world.table("board")
stash = world.table("stash")


@world.on_create
def record_birth(character, chosen):
    character["born"] = character.name


@world.on_command("drop")
def drop(player, text):
    bag = world.spawn("bag", properties={"loot": {"gem": {"tag": int(text)}}})
    return "dropped %s %d" % (text, bag.oid)


@world.on_command("grab")
def grab(player, text):
    goods = yield player.pick_up(int(text), within=10000)
    yield "grabbed %d" % goods["gem"][0]["tag"]


@world.on_command("stash")
def put_away(player, text):
    held = yield player.inventory()
    for gem in held.get("gem", [])[:1]:
        if (yield stash.replace(text, None, gem, take={"gem": gem})):
            yield "stashed " + text


@world.on_command("fetch")
def fetch(player, text):
    for key, gem in (yield stash.rows(limit=1)):
        if (yield stash.replace(key, gem, None, grant={"gem": gem})):
            yield "fetched " + key


@world.on_command("tally")
def tally(player, text):
    player["tallies"] = player.get("tallies", 0) + 1
    yield board.add(player.oid, tallies=1)
    yield "tallied " + text


@world.on_command("sign")
def sign(player, text):
    yield board.update("signatures", lambda tags: (tags or []) + [int(text)])
    yield "signed " + text


@world.on_command("praise")
def praise(player, text):
    tag, name = text.split()
    other = yield world.character(name)
    if other is not None:
        yield other.update(fans=other.get("fans", []) + [int(tag)])
        # A change to one who is online may yet die with both of its copies.
        yield ("cheered " if other.online else "praised ") + tag
