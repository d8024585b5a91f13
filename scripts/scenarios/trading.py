# In each copy one bot buys an item and sells it to the other, sending each request twice as a
# client does that has had no answer. Both check that everything happened once.
from java.util import UUID


def run(swarm):
    item = swarm.get("item", "bread")
    bots = [swarm.bot(), swarm.bot()]
    yield [bot.login() for bot in bots]
    catalogue = yield bots[0].store.catalogue()
    price = catalogue[item].price
    held = yield [bot.store.inventory() for bot in bots]
    if min(goods["coins"] for goods in held) < price:
        raise BotError("these characters have spent their coins: choose others with -a")
    seller, buyer = bots
    key = str(UUID.randomUUID())

    yield seller.store.buy(item, key=key), seller.store.buy(item, key=key)
    for _ in range(2):
        offer = yield seller.store.offer(buyer, give={item: 1}, want={"coins": price}, key=key)
    seen = yield buyer.store.offered()
    assert seen.id == offer.id
    yield buyer.store.accept(seen), buyer.store.accept(seen)
    made = yield seller.store.answered(offer)
    assert made.state == "done"

    sold, bought = yield seller.store.inventory(), buyer.store.inventory()
    assert sold == held[0]
    assert bought["coins"] == held[1]["coins"] - price
    assert bought[item] == held[1].get(item, 0) + 1
