"""What scenarios call. Units are metres and seconds; docs/load-testing.md is the manual.

Methods that take time start at once, and return something to yield. The work is done in Java,
by ScenarioContext and BotDriver; this module gives it keyword arguments and Python's values.
"""
from java.lang import System
from java.util import List, Map
from multiverse.geometry import Point
from multiverse.simpleclient.scenario import Converted
from multiverse.simpleclient.walk import Gait
from multiverse.wire import Data

FOREVER = float("inf")
RUNNING_SPEED = 7


class BotError(Exception):
    """An action failed."""


class Declined(BotError):
    """The world's rules refused a request."""


class Timeout(BotError):
    """Something did not happen in time."""


class Return(StopIteration):
    """Raise it to give a sub-generator's result, as Python 2 allows no return there."""

    def __init__(self, result=None):
        StopIteration.__init__(self)
        self.result = result


class Position(tuple):
    """(x, y, z), where y is up."""

    x = property(lambda self: self[0])
    y = property(lambda self: self[1])
    z = property(lambda self: self[2])

    def distance_to(self, place):
        """Along the ground, as ranges are."""
        return _point(self).groundDistanceTo(_point(place))


class Message(object):
    """An event or an answer, with its fields as attributes."""

    def __init__(self, **fields):
        self.__dict__.update(fields)

    def __repr__(self):
        return "Message(%r)" % self.__dict__


class Entity(object):
    """Something in a bot's view. It keeps up to date for as long as it stays there."""

    def __init__(self, seen, bot):
        self._seen = seen
        self._loop = bot.loop()

    oid = property(lambda self: self._seen.oid())
    name = property(lambda self: self._seen.appearance().getName())
    kind = property(lambda self: self._seen.appearance().getKind().name().lower())
    template = property(lambda self: self._seen.appearance().getTemplate())
    properties = property(lambda self: _fields(self._seen.appearance().getPropertiesMap()))

    @property
    def position(self):
        return _position(self._seen.trajectory().positionAt(self._loop.nowMs()))

    @property
    def velocity(self):
        return _position(self._seen.trajectory().legAt(self._loop.nowMs()).velocity())

    def __repr__(self):
        return "<%s %r at %r>" % (self.kind, self.name, self.position)


class Swarm(object):
    """One copy of a scenario. Keep the copy's own state in its attributes, or in globals."""

    def __init__(self, context):
        self._context = context
        self._random = None
        self.number = context.number()

    @property
    def random(self):
        """A random.Random that follows from --seed and the copy's number."""
        if self._random is None:
            from random import Random
            self._random = Random(self._context.nextFraction())
        return self._random

    def bot(self, name="", properties={}):
        """A bot with an account of its own, which has yet to log in."""
        texts = dict((key, unicode(value)) for key, value in properties.items())
        return Bot(self._context, self._context.newBot(name, texts))

    def get(self, key, default=None):
        """The value of --set key=value, as a number or a flag if the default is one."""
        text = self._context.setting(key)
        if text is None:
            return default
        try:
            if isinstance(default, bool):
                return {"true": True, "false": False}[text.strip().lower()]
            if isinstance(default, (int, long, float)):
                return int(text) if text.strip().lstrip("-").isdigit() else float(text)
        except (KeyError, ValueError):
            raise ValueError(u"--set %s=%s is not a value like %r" % (key, text, default))
        return text

    def time(self):
        """Seconds on a steady clock."""
        return System.nanoTime() / 1e9

    def sleep(self, seconds):
        return self._context.track(self._context.sleep(seconds), None)

    def pace(self, seconds):
        return Pace(self._context, seconds)

    def scope(self, name, delay=False):
        """Times a with block, under that name, and if asked as part of the run's delay too."""
        return _Scope(self._context, name, delay)

    def spawn(self, work):
        """Runs an action or a generator in the background, until the scenario ends."""
        return self._context.spawn(work)

    def cancel(self, work):
        """Stops what spawn() or once() returned."""
        self._context.cancel(work)

    def place(self, queue, ticket):
        """Leaves text, a number, or a list or dict of them, for another copy to take."""
        return self._context.track(self._context.place(queue, ticket), None)

    def take(self, queue, timeout=30):
        """Gives the oldest ticket that another copy placed."""
        taken = self._context.take(queue, _seconds(timeout))
        ticket = Converted(taken, lambda datum: _plain(Data.decode(datum)))
        return self._context.track(ticket, None)

    def role(self, *roles):
        """Gives each caller the next of these, round and round."""
        if not roles:
            raise TypeError("role() needs the roles to choose from")
        turn = self._context.nextTurn(u",".join(unicode(role) for role in roles))
        return self._context.track(Converted(turn, lambda number: roles[number % len(roles)]), None)


class Pace(object):
    """Fixed moments, the first at random in the first interval. None is skipped when the scenario
    is late, and the action after each is timed from it, so a stall shows in full."""

    def __init__(self, context, seconds):
        if not seconds > 0:
            raise ValueError("a pace needs an interval above zero")
        self._context = context
        self._interval_nanos = long(seconds * 1e9)
        self._due_nanos = System.nanoTime() - long(context.nextFraction() * self._interval_nanos)

    def next(self):
        self._due_nanos += self._interval_nanos
        return self._context.track(self._context.at(self._due_nanos), None)


class _Part(object):
    """A bot's attribute that is made on first use, so that only its users load its module."""

    def __init__(self, module, kind):
        self._module = module
        self._kind = kind

    def __get__(self, bot, owner):
        if bot is None:
            return self
        part = getattr(__import__(self._module), self._kind)(bot)
        setattr(bot, self._kind.lower(), part)
        return part


class Bot(object):
    """One player."""

    def __init__(self, context, driver):
        self._context = context
        self._driver = driver
        self._bot = driver.bot()

    id = property(lambda self: self._bot.id())
    account = property(lambda self: self._bot.account().id())
    oid = property(lambda self: self._bot.oid())
    name = property(lambda self: self._bot.name())
    state = property(lambda self: self._bot.state().label())
    position = property(lambda self: _position(self._bot.position()))
    properties = property(lambda self: _fields(self._bot.properties()))

    store = _Part("multiverse_store", "Store")
    lobby = _Part("multiverse_social", "Lobby")
    friends = _Part("multiverse_social", "Friends")
    party = _Part("multiverse_social", "Party")
    match = _Part("multiverse_social", "Match")

    @property
    def max_speed(self):
        """The top speed that the world's script has set, or None."""
        limit = self._bot.speedLimitMPerS()
        return None if limit == float("inf") else limit

    @property
    def view(self):
        """The other entities that it sees now."""
        return [Entity(seen, self._bot) for seen in self._driver.view()]

    def see(self, who):
        """The entity in view for an OID, a bot or an entity, or None."""
        seen = self._driver.see(getattr(who, "oid", who))
        return seen and Entity(seen, self._bot)

    def login(self):
        return self._track(self._bot.login())

    def logout(self):
        return self._track(self._bot.logout())

    def drop_link(self):
        return self._track(self._bot.dropLink())

    def resume(self):
        return self._track(self._bot.resume())

    def say(self, text):
        return self._track(self._bot.say(text))

    def command(self, text):
        return self._track(self._bot.command(text))

    def send(self, type, fields={}, **more):
        return self._track(self._bot.send(type, dict(fields, **more)))

    def send_unreliable(self, type, fields={}, **more):
        return self._track(self._bot.sendUnreliable(type, dict(fields, **more)))

    def request(self, type, fields={}, **more):
        """Gives the answer's fields."""
        answer = self._bot.request(type, dict(fields, **more))
        return self._track(Converted(answer, lambda extension: _fields(extension.getFieldsMap())))

    def timed(self, name, work):
        """Times a generator or a Java future as an action, and gives its result."""
        return self._track(self._driver.timed(name, work))

    def teleport(self, place):
        return self._track(self._bot.teleport(
            place if isinstance(place, basestring) else _point(place)))

    def enter_instance(self, name):
        return self._track(self._bot.enterInstance(name))

    def walk_to(self, place, speed=RUNNING_SPEED):
        def walk():
            index = yield self._bot.mapIndex()
            yield self._driver.walkTo(self._locate(place, index), speed)
        return self._track(walk())

    def scatter(self, around="spawn", side=400, region=None):
        """Teleports to open ground at random, in a square or a region."""
        def go():
            index = yield self._bot.mapIndex()
            centre = self._locate(around, index)
            area = self._driver.area(index, region, centre, side)
            yield self._bot.teleport(self._driver.randomPoint(index, area, centre.y()))
        return self._track(go())

    def wander(self, around="spawn", side=400, region=None, seconds=None, speed=RUNNING_SPEED,
               max_run=5, max_idle=0.6):
        def walk():
            index = yield self._bot.mapIndex()
            area = self._driver.area(index, region, self._locate(around, index), side)
            gait = Gait(speed, long(max_run * 1000), long(max_idle * 1000))
            yield self._driver.wander(area, gait, _seconds(seconds))
        return self._track(walk()).passingTime(_seconds(seconds))

    def follow(self, who, distance=3, seconds=None, speed=RUNNING_SPEED):
        oid = getattr(who, "oid", who)
        following = self._driver.follow(oid, distance, speed, _seconds(seconds))
        return self._track(following).passingTime(_seconds(seconds))

    def stop(self):
        """Ends a walk at once. There is nothing to yield."""
        self._driver.stop()

    def on(self, event, handler):
        """Calls the handler for each such event, until cancel() of the result. A handler may be a
        generator, or return an action."""
        def handle(subject):
            work = handler(self._describe(event, subject))
            if self._context.canYield(work):
                self._context.spawn(work)
        return self._driver.on(event, handle)

    def once(self, event, where=None, timeout=30):
        """Listens from now on, and gives the first such event that passes the test."""
        def match(subject):
            described = self._describe(event, subject)
            passes = where is None or where(described)
            if self._context.canYield(passes):
                return passes  # BotDriver refuses it.
            return described if passes else None
        return self._track(self._driver.once(event, match, _seconds(timeout)))

    def until(self, condition, timeout=30):
        """Gives what condition() returns, once that is true. It is tried from now on."""
        if not callable(condition):
            raise TypeError("until() needs a function, as in until(lambda: bot.see(other))")
        return self._track(self._driver.until(condition, _seconds(timeout)))

    def _track(self, work):
        return self._context.track(work, self._bot)

    def _locate(self, place, index):
        return index.marker(place) if isinstance(place, basestring) else _point(place)

    def _describe(self, event, subject):
        if event == "chat":
            return Message(sender=subject.getSender(), sender_name=subject.getSenderName(),
                           channel=subject.getChannel(), text=subject.getText())
        if event == "line":
            return Message(sender=subject.getSender(), sender_name=subject.getSenderName(),
                           channel=subject.getChannel().name().lower(), text=subject.getText())
        if event == "extension":
            return Message(type=subject.getType(), subject=subject.getSubject(),
                           fields=_fields(subject.getFieldsMap()))
        if event == "properties":
            return Message(oid=subject.getOid() or self.oid, values=_fields(subject.getValuesMap()))
        if event == "correction":
            return Message(cause=subject.getCause(), position=self.position)
        return subject if event in ("state", "social") else Entity(subject, self._bot)

    def __repr__(self):
        return "<bot %d, %s>" % (self.id, self.state)


class _Scope(object):
    def __init__(self, context, name, delay):
        self._context = context
        self._name = name
        self._delay = delay

    def __enter__(self):
        self._due_nanos = self._context.dueNanos()

    def __exit__(self, kind, error, traceback):
        if kind is not GeneratorExit:
            failed = kind is not None and not issubclass(kind, Return)
            self._context.recordScope(self._name, self._due_nanos,
                                      kind.__name__ if failed else None,
                                      failed and issubclass(kind, Declined))
            if self._delay:
                self._context.recordDelay(self._due_nanos)


def _seconds(seconds):
    return FOREVER if seconds is None else seconds


def _point(place):
    place = getattr(place, "position", place)
    if not isinstance(place, (tuple, list)) or len(place) not in (2, 3):
        raise TypeError("a place is (x, z), (x, y, z), a bot or an entity, not %r" % (place,))
    return Point(place[0], 0, place[1]) if len(place) == 2 else Point(*place)


def _position(point):
    return Position((point.x(), point.y(), point.z()))


def _fields(data):
    return _plain(Data.decodeFields(data))


def _plain(value):
    if isinstance(value, Map):
        return dict((key, _plain(value.get(key))) for key in value.keySet())
    return [_plain(item) for item in value] if isinstance(value, List) else value
