# A hunter's life: joining the hunt, wounds, death and experience. Only hunters have hit points, so
# nothing harms a player who has not typed /hunt. The hunt ends with /home or a logout.
from health import hurt, is_alive

ABILITIES = ["strike", "firebolt", "frost", "blast", "drink", "loot"]
DEAD_SECONDS = 5
XP_PER_LEVEL = 100

# The page shows a button for each of the abilities, which sends the message of that name.
world.property("abilities", visibility="private")
world.property("xp", visibility="private", persistent=True)
world.property("level", visibility="public", persistent=True)


def require_alive(player):
    if not is_alive(player):
        raise Declined("You are dead." if "hp" in player else "Type /hunt first.")


def restore(player):
    player["max_hp"] = player["hp"] = 90 + 10 * player["level"]


def gain_experience(player, xp):
    player["xp"] = player.get("xp", 0) + xp
    level = 1 + player["xp"] // XP_PER_LEVEL
    if level > player["level"]:
        player["level"] = level
        player.tell("You have reached level %d." % level)
        if is_alive(player):
            restore(player)


@world.on_command("hunt")
def join(player, text):
    if "hp" in player:
        raise Declined("You are hunting already.")
    if player.instance != "main":
        raise Declined("Go back to the village first.")
    player.setdefault("level", 1)
    player["abilities"] = ABILITIES
    restore(player)
    player.teleport("camp")
    return "Dire wolves roam beyond the camp. Try /quest, /sell, /buy, /top and /home."


@world.on_command("home")
def leave(player, text):
    require_alive(player)
    if "camp" not in player.regions:
        raise Declined("Go to the camp first.")
    player.update(hp=None, max_hp=None, abilities=None)
    player.teleport("spawn")


@world.on_enter("camp")
def rest(player):
    if is_alive(player):
        restore(player)


@world.on_call("bitten")
def bitten(player, damage, attacker):
    require_alive(player)
    hurt(player, damage, attacker)
    if not is_alive(player):
        player.max_speed = 0
        player.tell("You have died.")
        player.after(DEAD_SECONDS, "revive")


@world.on_timer("revive")
def revive(player):
    player.max_speed = None
    restore(player)
    player.teleport("camp")
