"""The storm's rules for chat, for ChatCheck. Each line is a new number."""
notes = world.table("notes")


@world.on_chat
def moderate(player, channel, text):
    number = int(text)
    if number % 2:
        yield notes.get("rules")
    if number % 3 == 0:
        raise Declined("not " + text)
    if number % 3 == 1:
        yield "%s %s" % (channel, text)
