"""What a world's tests call. Units are metres and seconds; docs/testing.md is the manual."""
from java.util import List, Map
from multiverse.app.simulation import ClientView
from multiverse.game.hooks import Declined
from multiverse.geometry import Motion, Point
from multiverse.protocol import (
    Chat, CommandReply, Correction, Extension, Purchase, Refusal, SocialReply, SocialRequest)
from multiverse.wire import Data

STEP = 0.02
# After an action, its effects get this long to reach every client, and region hooks to run.
SETTLE = 0.2
# Longer than a hook may wait.
ANSWER_TIMEOUT = 75
RUNNING_SPEED = 7
KINDS = {"PLAYER": "player", "MOB": "mob", "STRUCTURE": "object"}

_functions = {}
_operands = {}


class WorldError(Exception):
    """The world failed, where it should have answered or declined."""


class Game(object):
    """The world of one test."""

    def __init__(self, cluster):
        self._cluster = cluster
        self._players = []
        self._unentered = set()

    now = property(lambda self: self._cluster.nowMs() / 1000.0)

    def login(self, name=None, at=None, chosen={}, trusted=False):
        """Makes a character on an account of its own, and brings it into the world."""
        number = len(self._players) + 1
        player = Player(self, "account%d" % number, name or "Player %d" % number, chosen, trusted)
        self._players.append(player)
        player.login()
        if at is not None:
            player.teleport(at)
        return player

    def advance(self, seconds):
        if not seconds >= 0:
            raise ValueError("advance() needs a number of seconds, not %r" % (seconds,))
        left_ms = long(round(seconds * 1000))
        while left_ms > 0:
            self._cluster.advance(min(left_ms, 1000))
            left_ms -= 1000
            if self._cluster.hasFault():
                raise WorldError("the test was stopped here, after that fault")

    def until(self, condition, timeout=30):
        """Advances until condition() is true, and gives what it returned."""
        if not callable(condition):
            raise TypeError("until() needs a function, as in until(lambda: wolf['hp'] == 0)")
        deadline = self.now + timeout
        while True:
            result = condition()
            if result:
                return result
            if self.now >= deadline:
                raise AssertionError("the condition was still false after %g s" % timeout)
            self.advance(STEP)

    def search(self, template="", name=""):
        matches = self._cluster.probe().search(template, name)
        return [self.entity(match.getAppearance().getOid()) for match in matches]

    def entity(self, oid):
        for player in self._players:
            if player.oid == oid:
                return player
        return Entity(self, oid)

    def declined(self, text=""):
        """For a with block that the world's rules must refuse, with that text in the reason."""
        return _MustBeDeclined(text, self._unentered)

    def crash(self, entity):
        """Kills the entity's world manager, and waits until another has the entity."""
        self._cluster.crashOwnerOf(entity.oid)
        self.until(lambda: entity.exists, ANSWER_TIMEOUT)
        self.advance(1)

    def restart(self, after=0):
        """Stops the whole world, and starts it again that many seconds later."""
        self._cluster.restart(long(after * 1000))

    def _await(self, what, condition):
        try:
            result = self.until(condition, ANSWER_TIMEOUT)
        except AssertionError:
            raise WorldError("waited %d s in vain for %s" % (ANSWER_TIMEOUT, what))
        self.advance(SETTLE)
        return result


class _Readable(object):
    """Its properties read like a dict, as in a hook."""

    def __getitem__(self, name):
        return self.properties[name]

    def __contains__(self, name):
        return name in self.properties

    def get(self, name, default=None):
        return self.properties.get(name, default)

    def distance_to(self, place):
        return _point(self).groundDistanceTo(_point(place))

    def __eq__(self, other):
        return isinstance(other, _Readable) and other.oid == self.oid

    def __ne__(self, other):
        return not self == other

    def __hash__(self):
        return hash(self.oid)

    name = property(lambda self: self._appearance().getName())
    template = property(lambda self: self._appearance().getTemplate())
    kind = property(lambda self: KINDS[self._appearance().getKind().name()])
    properties = property(lambda self: _fields(self._appearance().getPropertiesMap()))


class Seen(_Readable):
    """An entity as one client has been told of it."""

    def __init__(self, game, seen):
        self._game = game
        self._seen = seen
        self.oid = seen.oid()

    def _appearance(self):
        return self._seen.appearance()

    @property
    def position(self):
        return _position(self._seen.trajectory().positionAt(self._game._cluster.nowMs()))

    def __repr__(self):
        return "<%s %r>" % (self.kind, self.name)


def _only_in_hooks(name):
    """Without this, an assignment would succeed and change nothing in the world."""
    def read(entity):
        raise AttributeError("a test cannot read %s directly: use entity.run(function)" % name)

    def write(entity, value):
        raise AttributeError("a test cannot set %s directly: use entity.run(function)" % name)
    return property(read, write)


class Entity(_Readable):
    """An entity as its world manager has it at each moment."""

    def __init__(self, game, oid):
        self._game = game
        self.oid = oid

    exists = property(lambda self: self._find() is not None)
    instance = property(lambda self: self._match().getInstance())
    max_speed = _only_in_hooks("max_speed")
    visible_to = _only_in_hooks("visible_to")
    solid = _only_in_hooks("solid")
    can_fly = _only_in_hooks("can_fly")

    @property
    def position(self):
        match = self._match()
        point = Motion.fromWire(match.getMotion()).position()
        return _position(point.withY(match.getTrueY()) if match.hasTrueY() else point)

    def run(self, function):
        """Runs function(entity) as a hook of this entity, and gives its answer."""
        number = max([0] + _functions.keys()) + 1
        _functions[number] = function
        outcome = self._game._cluster.probe().run(self.oid, number)
        self._game.advance(SETTLE)
        if outcome is None:
            raise WorldError("%r is not in the world" % self)
        _raise_if(outcome.getRefusal(), outcome.getDeclined())
        return _plain(Data.decode(outcome.getAnswer()))

    def call(self, hook, **data):
        return self.run(lambda entity: entity.call(hook, **data))

    def update(self, **properties):
        self.run(lambda entity: entity.update(**properties))

    def teleport(self, to):
        place = getattr(to, "position", to)
        self.run(lambda entity: entity.teleport(place))

    def despawn(self):
        self.run(lambda entity: entity.despawn())

    def _find(self):
        return self._game._cluster.probe().find(self.oid)

    def _match(self):
        match = self._find()
        if match is None:
            raise WorldError("%r is not in the world" % self)
        return match

    def _appearance(self):
        return self._match().getAppearance()

    def __repr__(self):
        if not self.exists:
            return "<entity %d>" % self.oid
        return "<%s %r>" % (self.kind, self.name)


class Message(object):
    """An event, or a message from a hook."""

    def __init__(self, extension):
        self.type = extension.getType()
        self.subject = extension.getSubject()
        self.error = extension.getError()
        self.fields = _fields(extension.getFieldsMap())

    def __repr__(self):
        return "<%s about %d: %r>" % (self.type, self.subject, self.fields)


class Player(Entity):
    """A character, and the client that plays it."""

    def __init__(self, game, account, name, chosen, trusted):
        Entity.__init__(self, game, 0)
        self._account = account
        self._trusted = trusted
        self._social_id = 0
        self._view = ClientView()
        self._client = game._cluster.newClient(self._view)
        self._client.name = name
        for key, value in chosen.items():
            self._client.chosen.put(key, unicode(value))

    name = property(lambda self: self._client.name)
    heard = property(lambda self: list(self._client.heard()))
    shown = property(lambda self: _plain(self._client.properties()))

    @property
    def view(self):
        return [Seen(self._game, seen) for seen in self._view.entities() if seen.oid() != self.oid]

    def see(self, who):
        seen = self._view.entity(getattr(who, "oid", who))
        return None if seen is None else Seen(self._game, seen)

    def messages(self, type=None):
        return [Message(each) for each in self._client.all(Extension)
                if not each.getId() and type in (None, each.getType())]

    def login(self):
        client = self._client
        client.token = self._game._cluster.token(self._account, self._trusted)
        start = len(client.received)
        client.login()
        self._game._await("the login", lambda: client.isPlaying() or self._since(start, Refusal))
        self.oid = client.oid()
        for refusal in self._since(start, Refusal):
            raise Declined(refusal.getText())

    def logout(self):
        self._playing().logout()
        self._game._await("the logout", lambda: not self.exists and not self._client.isPlaying())

    def say(self, text):
        start = len(self._client.received)
        self._playing().say(text)
        self._game.advance(SETTLE)
        for refusal in self._since(start, Refusal):
            _raise_if(refusal.getText(), refusal.getReason().name() == "DECLINED")

    def command(self, text):
        reply = self._answer(CommandReply, self._playing().command(text))
        if not reply.getOk():
            _raise_if(reply.getText() or "refused", reply.getDeclined())
        return reply.getText()

    def request(self, type, fields={}, **more):
        answer = self._answer(Extension, self._playing().message(type, dict(fields, **more)))
        _raise_if(answer.getError(), answer.getDeclined())
        return _fields(answer.getFieldsMap())

    def send(self, type, fields={}, **more):
        """No time passes, so what several players send arrives at the same moment."""
        self._playing().send(Extension.newBuilder().setType(type).putAllFields(
            Data.encodeFields(dict(fields, **more))).build())

    def walk_to(self, place, speed=RUNNING_SPEED):
        """In a straight line. Gives False if the server stopped or moved the player on the way."""
        if not speed > 0:
            raise ValueError("walk_to() needs a speed above zero")
        client = self._playing()
        here, there = client.position(), _point(place)
        start = len(client.received)
        duration_ms = long(1000 * here.groundDistanceTo(there) / speed) + 1
        end_ms = self._game._cluster.nowMs() + duration_ms
        client.walk((there.x() - here.x()) * 1000 / duration_ms,
                    (there.z() - here.z()) * 1000 / duration_ms)
        while not self._since(start, Correction) and self._game._cluster.nowMs() < end_ms:
            self._game.advance(min(STEP, (end_ms - self._game._cluster.nowMs()) / 1000.0))
        self._playing().walk(0, 0)
        self._game.advance(SETTLE)
        return not self._since(start, Correction)

    def inventory(self):
        return self.run(lambda player: player.inventory())

    def grant(self, *goods, **more):
        return self.run(lambda player: player.grant(*goods, **more))

    def buy(self, item, count=1):
        key = "purchase %d" % self._social_id
        self.social(buy=Purchase.newBuilder().setKey(key).setItem(item).setCount(count).build())

    def social(self, **body):
        """Sends a SocialRequest with that field, such as join_queue="duel"."""
        self._social_id += 1
        request = SocialRequest.newBuilder().setId(self._social_id)
        for name, value in body.items():
            getattr(request, "set" + name.title().replace("_", ""))(value)
        self._playing().send(request.build())
        _raise_if(self._answer(SocialReply, self._social_id).getError(), True)

    def _playing(self):
        if not self._client.isPlaying():
            raise WorldError("%s is not logged in" % self.name)
        return self._client

    def _since(self, start, kind):
        received = self._client.received
        return [each for each in received.subList(start, len(received)) if isinstance(each, kind)]

    def _answer(self, kind, id):
        start = len(self._client.received)
        return self._game._await("an answer", lambda: [
            each for each in self._since(start, kind) if each.getId() == id])[0]

    def __repr__(self):
        return "<player %r>" % self.name


class _MustBeDeclined(object):
    def __init__(self, text, unentered):
        self._text = text
        self._unentered = unentered
        unentered.add(self)

    def __enter__(self):
        self._unentered.discard(self)

    def __exit__(self, kind, error, traceback):
        if kind is None:
            raise AssertionError("it was not declined")
        if isinstance(error, Declined) and self._text not in error.getMessage():
            raise AssertionError(u"it was declined for another reason: %s" % error.getMessage())
        return isinstance(error, Declined)


def test_names(namespace):
    """In the order of their lines."""
    def line(name):
        return getattr(getattr(namespace[name], "func_code", None), "co_firstlineno", 0), name
    return sorted((name for name in namespace.keys()
                   if name.startswith("test_") and callable(namespace[name])), key=line)


def run_test(function, cluster):
    _functions.clear()
    game = Game(cluster)
    result = function(game)
    if hasattr(result, "gi_frame"):
        raise TypeError("a test does not yield: its calls wait by themselves")
    if result is not None:
        raise TypeError("a test returns nothing: check %r with assert" % (result,))
    if game._unentered:
        raise TypeError("game.declined() checks nothing without a with block")
    # Hooks that the test has set off may yet fail.
    game.advance(1)


def run_as_hook(entity, number):
    return _functions.pop(number)(entity)


def note_operand(assertion, index, value):
    if index == 0:
        _operands[assertion] = []
    _operands[assertion].append(value)
    return value


def explain_assertion(assertion):
    return "it compared " + " with ".join("%.500r" % (value,) for value in _operands[assertion])


def _raise_if(refusal, declined):
    if refusal:
        raise Declined(refusal) if declined else WorldError(refusal)


def _point(place):
    place = getattr(place, "position", place)
    if not isinstance(place, (tuple, list)) or len(place) not in (2, 3):
        raise TypeError("a place here is (x, z), (x, y, z) or an entity, not %r" % (place,))
    return Point(place[0], 0, place[-1])


def _position(point):
    return point.x(), point.y(), point.z()


def _fields(data):
    return _plain(Data.decodeFields(data))


def _plain(value):
    if isinstance(value, Map):
        return dict((key, _plain(value.get(key))) for key in value.keySet())
    if isinstance(value, List):
        return [_plain(item) for item in value]
    return int(value) if isinstance(value, long) else value
