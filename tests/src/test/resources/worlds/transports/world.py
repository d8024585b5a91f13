world.marker("spawn", (0, 0))


@world.on_message("note")
def note(player, fields):
    player.send("noted", word=fields["word"])


@world.on_message("flare")
def flare(player, fields):
    player.send_unreliable("noted", word="short " + fields["word"])
    player.send_unreliable("noted", word="long " + fields["word"], padding="x" * 3000)
    player.say("flared")
