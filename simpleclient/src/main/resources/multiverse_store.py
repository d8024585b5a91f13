"""What a scenario reaches as bot.store; docs/inventory.md is the manual.

Goods are dicts of counts by item, in which coins are the item "coins". For a unique item there is
a list of its copies instead, each a dict of its properties and its "id".
"""
from multiverse.protocol import Goods, UniqueItem
from multiverse.simpleclient.scenario import Converted
from multiverse.simpleclient.shop import Shopper
from multiverse.wire import Data
from multiverse_bots import Message, Return, _fields, _seconds

COINS = "coins"


class Store(object):
    """One bot's inventory, purchases and trades."""

    def __init__(self, bot):
        self._bot = bot
        self._shopper = Shopper(bot._bot)

    def catalogue(self):
        """Gives the items, by name."""
        return self._ask(self._shopper.catalogue(), _items)

    def inventory(self):
        return self._ask(self._shopper.inventory(), _held)

    def buy(self, item, count=1, key=None):
        """Gives the inventory as it then is."""
        receipt = self._shopper.buy(item, count, _key(key))
        return self._ask(receipt, _bought)

    def trades(self):
        """Gives the open ones, and the last few that ended."""
        return self._ask(self._shopper.trades(), _trades)

    def offer(self, to, give={}, want={}, key=None):
        """Gives the trade. It is to a name, a bot or an entity."""
        name = getattr(to, "name", to)
        return self._ask(self._shopper.offer(name, _goods(give), _goods(want), _key(key)), _trade)

    def accept(self, trade):
        return self._ask(self._shopper.answer(getattr(trade, "id", trade), True), _trade)

    def decline(self, trade):
        """Also withdraws an offer of its own."""
        return self._ask(self._shopper.answer(getattr(trade, "id", trade), False), _trade)

    def offered(self, timeout=30):
        """Gives the oldest open offer to this bot, once there is one."""
        oid = self._bot.oid
        return self._find(lambda trade: trade.recipient == oid and trade.state == "open", timeout)

    def answered(self, trade, timeout=30):
        """Gives the trade once it is accepted, declined or withdrawn."""
        id = getattr(trade, "id", trade)
        return self._find(lambda trade: trade.id == id and trade.state != "open", timeout)

    def changed(self, timeout=30):
        """Listens from now on, and gives the inventory once another than this bot changes it."""
        def match(event):
            return _held(event.getInventory()) if event.hasInventory() else None
        return self._bot._track(self._bot._driver.once("social", match, _seconds(timeout)))

    def _ask(self, answer, convert):
        return self._bot._track(Converted(answer, convert))

    def _find(self, test, timeout):
        def among(trades):
            return next((trade for trade in _trades(trades) if test(trade)), None)

        def find():
            # It listens before it reads, so that nothing can fall between the two.
            news = self._bot._driver.once(
                "social", lambda event: among(event.getTrades()), _seconds(timeout))
            try:
                trades = yield self._shopper.trades()
                found = among(trades)
                if found is None:
                    found = yield news
            finally:
                self._bot._context.cancel(news)
            raise Return(found)
        return self._bot._track(find())


def _key(key):
    return Shopper.newKey() if key is None else key


def _goods(counts):
    goods = Goods.newBuilder().setCoins(counts.get(COINS, 0))
    for item, count in counts.items():
        if isinstance(count, (list, tuple, dict)):
            for copy in [count] if isinstance(count, dict) else count:
                goods.addUniqueItems(_copy(item, copy))
        elif item != COINS:
            goods.putItems(item, count)
    return goods.build()


def _copy(item, copy):
    """A copy is a dict, or only an id."""
    made = UniqueItem.newBuilder().setItem(item)
    if not isinstance(copy, dict):
        return made.setId(copy).build()
    properties = dict(copy)
    made.setId(properties.pop("id", 0))
    return made.setProperties(Data.encode(properties).getMap()).build()


def _counts(goods):
    items = goods.getItemsMap()
    counts = dict((name, items.get(name)) for name in items.keySet())
    counts[COINS] = goods.getCoins()
    copies = {}
    for copy in goods.getUniqueItemsList():
        properties = _fields(copy.getProperties().getFieldsMap())
        copies.setdefault(copy.getItem(), []).append(dict(properties, id=copy.getId()))
    counts.update(copies)
    return counts


def _held(inventory):
    return _counts(inventory.getGoods())


def _bought(receipt):
    return _held(receipt.getInventory())


def _items(catalogue):
    return dict(
        (item.getName(),
         Message(name=item.getName(), shown_as=item.getShownAs(), limit=item.getLimit(),
                 price=item.getPrice() if item.hasPrice() else None, tradable=item.getTradable(),
                 unique=item.getUnique()))
        for item in catalogue.getItemsList())


def _trade(trade):
    return Message(id=trade.getId(), state=trade.getState().name().lower(),
                   sender=trade.getSender(), sender_name=trade.getSenderName(),
                   recipient=trade.getRecipient(), recipient_name=trade.getRecipientName(),
                   give=_counts(trade.getGive()), want=_counts(trade.getWant()))


def _trades(trades):
    return [_trade(trade) for trade in trades.getTradesList()]
