"""What a scenario reaches as bot.lobby, bot.friends, bot.party and bot.match.

docs/social.md is the manual. A player is a name, or anything that has one, such as a bot.
"""
from multiverse.protocol import MatchQuery, MatchReport, SocialRequest, Whisper
from multiverse.simpleclient.scenario import Converted
from multiverse_bots import Message, Return, Timeout, _seconds


class _Module(object):
    def __init__(self, bot):
        self._bot = bot
        self._view = bot._driver.social()

    def until(self, test, timeout=30):
        """Gives what test() returns, once that is true. It is tried after each social event."""
        return self._await(test, timeout, "the condition did not come true")

    def _await(self, test, timeout, complaint):
        def wait():
            found = test()
            if not found:
                try:
                    found = yield self._bot._driver.once(
                        "social", lambda event: test() or None, _seconds(timeout))
                except Timeout:
                    raise Timeout("%s within %g s" % (complaint, timeout))
            raise Return(found)
        return self._bot._track(wait())

    def _ask(self, request, convert=None):
        reply = self._bot._bot.ask(request)
        return self._bot._track(Converted(reply, convert or (lambda reply: None)))


class Lobby(_Module):
    """Rooms and whispers. Lines come as the bot's event "line"."""

    room = property(lambda self: self._view.room().name() or None)

    @property
    def players(self):
        """Their statuses by name: "here", "away" or "in_match"."""
        return dict((entry.getName(), _label(entry.getAvailability()))
                    for entry in self._view.room().entries().values())

    def status(self, who):
        """That of a bot, an entity or an OID, or None. It is quicker than reading players."""
        entry = self._view.room().entry(getattr(who, "oid", who))
        return entry and _label(entry.getAvailability())

    def rooms(self):
        """Gives the numbers of players in the fullest rooms, by name."""
        return self._ask(_request().setListRooms(True), lambda reply: dict(
            (room.getName(), room.getPlayers()) for room in reply.getRooms().getRoomsList()))

    def join(self, room):
        return self._ask(_request().setJoinRoom(room))

    def leave(self):
        return self._bot._track(self._view.leaveRoom())

    def away(self, is_away=True):
        return self._bot._track(self._view.setAway(is_away))

    def say(self, text):
        return self._ask(_request().setRoomSay(text))

    def whisper(self, who, text):
        whisper = Whisper.newBuilder().setTo(_name(who)).setText(text)
        return self._ask(_request().setWhisper(whisper.build()))


class Friends(_Module):
    """Two players are friends once each has added the other."""

    @property
    def all(self):
        """By name: "here", "away", "in_match" or "offline", or else "asked" or "asking"."""
        def status(friend):
            bond = _label(friend.getBond())
            return _label(friend.getAvailability()) if bond == "mutual" else bond
        return dict((friend.getName(), status(friend)) for friend in self._view.friends())

    def add(self, who):
        return self._ask(_request().setAddFriend(_name(who)))

    def remove(self, who):
        """Also turns a request down, or takes one back."""
        return self._ask(_request().setRemoveFriend(_name(who)))

    @property
    def blocked(self):
        """The names of those whom the bot has blocked."""
        return [entry.getName() for entry in self._view.blocked().getEntriesList()]

    def block(self, who):
        """The bot gets no more chat or requests from that character."""
        return self._ask(_request().setBlock(_name(who)))

    def unblock(self, who):
        return self._ask(_request().setUnblock(_name(who)))


class Party(_Module):
    """A party forms when an invitation is accepted, and ends when one member is left."""

    id = property(lambda self: self._view.party().getId() or None)
    leader = property(lambda self: next(iter(self.members), None))

    @property
    def members(self):
        """Their names, the leader's first."""
        return [member.getName() for member in self._view.party().getMembersList()]

    @property
    def invitations(self):
        """Those that await an answer, each with its sender's name and oid."""
        return [Message(name=each.getSenderName(), oid=each.getSender())
                for each in self._view.party().getInvitationsList()]

    def invitation(self, timeout=30):
        """Gives the oldest open one, once there is one."""
        return self._await(lambda: next(iter(self.invitations), None), timeout,
                           "no invitation came")

    def until_size(self, size, timeout=30):
        """A bot outside a party counts as a party of 1."""
        return self._await(lambda: max(1, self._view.party().getMembersCount()) == size, timeout,
                           "the party did not come to %d members" % size)

    def invite(self, who):
        return self._ask(_request().setInvite(_name(who)))

    def accept(self, who):
        return self._ask(_request().setAcceptInvitation(_name(who)))

    def decline(self, who):
        return self._ask(_request().setDeclineInvitation(_name(who)))

    def leave(self):
        """Does nothing outside a party."""
        return self._ask(_request().setLeaveParty(True))

    def kick(self, who):
        return self._ask(_request().setKick(_name(who)))

    def promote(self, who):
        return self._ask(_request().setPromote(_name(who)))

    def say(self, text):
        return self._ask(_request().setPartySay(text))


class Match(_Module):
    """Queues and matches, and the part of a match server."""

    phase = property(lambda self: _label(self._view.match().getPhase()))

    def modes(self):
        """Gives them by name, each with its size, teams and duration."""
        def describe(mode):
            return Message(name=mode.getName(), size=mode.getSize(), teams=mode.getTeams(),
                           duration=mode.getDurationMs() / 1000.0)
        return self._ask(_request().setListModes(True), lambda reply: dict(
            (mode.getName(), describe(mode)) for mode in reply.getModes().getModesList()))

    def queue(self, mode):
        """For a party's leader, or a bot on its own."""
        return self._ask(_request().setJoinQueue(mode))

    def cancel(self):
        """Takes the whole party out of the queue."""
        return self._ask(_request().setLeaveQueue(True))

    def leave(self):
        """Gives up the match and its reward."""
        return self._ask(_request().setLeaveMatch(True))

    def started(self, timeout=60):
        """Gives the match once the bot stands in it, even if that was before the call."""
        def take():
            match = self._view.takeStart()
            return match and self._describe(match)
        return self._await(take, timeout, "no match started")

    def finished(self, timeout=600):
        """Gives the match with its outcome and reward, once the bot is back."""
        def take():
            result = self._view.takeResult()
            return result and self._describe(
                result.getMatch(), outcome=_label(result.getOutcome()),
                reward=dict(result.getReward().getItemsMap(), coins=result.getReward().getCoins()))
        return self._await(take, timeout, "no match finished")

    def running(self, mode="", after=0):
        """For trusted bots. Gives the oldest matches with ids above `after`, at most 100."""
        query = MatchQuery.newBuilder().setMode(mode).setAfter(after)
        return self._ask(_request().setListMatches(query.build()), lambda reply: [
            self._describe(match) for match in reply.getMatches().getMatchesList()])

    def report(self, match, winner=0):
        """For trusted bots. Ends a match, with a team as its winner or in a draw."""
        report = MatchReport.newBuilder().setMatch(getattr(match, "id", match)).setWinner(winner)
        return self._ask(_request().setReportResult(report.build()))

    def _describe(self, match, **more):
        teams = dict((player.getName(), player.getTeam()) for player in match.getPlayersList())
        return Message(id=match.getId(), mode=match.getMode().getName(), players=teams,
                       team=teams.get(self._bot.name), **more)


_request = SocialRequest.newBuilder


def _name(who):
    return getattr(who, "name", who)


def _label(constant):
    return constant.name().lower()
