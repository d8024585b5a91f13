# The hunters' camp: a ranger with a quest, a merchant, and the board of those who have killed most.
from hunters import gain_experience

QUEST_KILLS = 3
QUEST_REWARD = {"coins": 30, "potion": 1}
PELT_PRICE = 3
POTION_PRICE = 10

world.template("camp guard", shown_as="Ranger")
world.spawner("ranger", "camp guard", at=(-5, -528))
world.template("merchant", shown_as="Merchant")
world.spawner("merchant", "merchant", at=(5, -528))

# The kills that the quest still needs. It is missing until the quest is taken.
world.property("wolves_wanted", visibility="private", persistent=True)
board = world.table("kills")


def require_camp(player):
    if "camp" not in player.regions:
        raise Declined("That is done in the hunters' camp. Type /hunt, or walk back to it.")


@world.on_call("killed")
def killed(player, xp):
    gain_experience(player, xp)
    if player.get("wolves_wanted"):
        player["wolves_wanted"] -= 1
    yield board.add(player.name, kills=1)


@world.on_command("quest")
def quest(player, text):
    require_camp(player)
    wanted = player.setdefault("wolves_wanted", QUEST_KILLS)
    if wanted:
        yield "The ranger says: kill %d dire wolves, and I will pay you." % wanted
    # The key makes it pay only once.
    paid = yield player.exchange(grant=QUEST_REWARD, key="dire wolves")
    yield "The ranger pays you." if paid else "The ranger has no more work for you."


@world.on_command("sell")
def sell(player, text):
    require_camp(player)
    held = yield player.inventory()
    wares = dict((item, held[item]) for item in ("pelt", "fang") if held.get(item))
    if not wares:
        raise Declined("The merchant buys pelts and fangs, and you have none.")
    coins = PELT_PRICE * held.get("pelt", 0) + sum(fang["length"] for fang in held.get("fang", []))
    yield player.exchange(take=wares, grant={"coins": coins})
    yield "The merchant pays %d coins." % coins


@world.on_command("buy")
def buy(player, text):
    require_camp(player)
    yield player.exchange(take={"coins": POTION_PRICE}, grant={"potion": 1})
    yield "You buy a potion for %d coins." % POTION_PRICE


@world.on_command("top")
def top(player, text):
    best = yield board.top("kills", limit=5)
    yield ", ".join("%s %d" % (name, row["kills"]) for name, row in best) or "Nobody has a kill."
