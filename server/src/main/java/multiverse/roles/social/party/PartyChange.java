package multiverse.roles.social.party;

import com.google.common.collect.Sets;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import multiverse.game.changes.ChangeTable;
import multiverse.game.changes.Locks;
import multiverse.game.changes.Serials;
import multiverse.game.chat.BlockedTable;
import multiverse.game.hooks.Declined;
import multiverse.game.matches.QueueTable;
import multiverse.game.matches.SeatTable;
import multiverse.platform.text.CharacterNames;
import multiverse.protocol.Invitation;
import multiverse.protocol.PartyMember;
import multiverse.protocol.PartyState;
import org.jdbi.v3.core.Handle;

/**
 * The rules of parties, for one transaction. A method that throws Declined has changed nothing. Any
 * change of members takes the party out of its queue. A party changes only under the locks of all
 * its members, and an invitation under its recipient's.
 */
public final class PartyChange {
  private static final int MAX_OPEN_INVITATIONS = 200;

  private final Handle db;

  public PartyChange(Handle db) {
    this.db = db;
  }

  /** For a player who has gone: leaves no party, queue or invitation waiting for it. */
  public void withdraw(long oid) {
    leave(oid);
    unqueue(oid);
    retractInvitations(oid);
  }

  /** The transaction must hold the locks of both. */
  public void dropInvitationsBetween(long one, long other) {
    PartyTable.dropInvitation(db, one, other);
    PartyTable.dropInvitation(db, other, one);
    mark(List.of(one, other));
  }

  void invite(long sender, long recipient, String name, int maxMembers, long expiryMs) {
    if (sender == recipient) {
      throw new Declined("You cannot invite yourself");
    }
    Locks.takeAllOf(db, () -> Sets.union(PartyTable.circle(db, sender), Set.of(recipient)));
    List<Long> members = requireLead(sender);
    if (members.contains(recipient)) {
      return;
    }
    String objection = BlockedTable.objection(db, sender, recipient);
    if (objection != null) {
      throw new Declined(objection);
    }
    PartyState theirs = PartyTable.read(db, recipient);
    if (theirs.getId() != 0) {
      throw new Declined(name + " is in a party already");
    }
    requireRoom(members, maxMembers);
    if (Math.max(theirs.getInvitationsCount(), PartyTable.invitedBy(db, sender).size())
        >= MAX_OPEN_INVITATIONS) {
      throw new Declined("A player has at most " + MAX_OPEN_INVITATIONS + " open invitations");
    }
    PartyTable.invite(db, sender, recipient, expiryMs);
    mark(List.of(recipient));
  }

  void accept(long oid, String senderName, int maxMembers, long nowMs) {
    Locks.takeAllOf(
        db,
        () -> {
          long host =
              invitation(PartyTable.read(db, oid), senderName)
                  .map(Invitation::getSender)
                  .orElse(oid);
          return Sets.union(PartyTable.circle(db, oid), PartyTable.circle(db, host));
        });
    PartyState own = PartyTable.read(db, oid);
    if (member(own, senderName).isPresent()) {
      return;
    }
    long sender =
        invitation(own, senderName)
            .filter(invitation -> invitation.getExpiryMs() > nowMs)
            .orElseThrow(
                () -> new Declined("No invitation from \"%.40s\" is open".formatted(senderName)))
            .getSender();
    if (own.getId() != 0) {
      throw new Declined("Leave your party first");
    }
    PartyState theirs = PartyTable.read(db, sender);
    requireRoom(oids(theirs), maxMembers);
    long serial = Serials.next(db);
    long party = theirs.getId() == 0 ? serial : theirs.getId();
    if (theirs.getId() == 0) {
      PartyTable.put(db, sender, party, 0);
    }
    PartyTable.put(db, oid, party, serial);
    PartyTable.dropInvitation(db, sender, oid);
    retractInvitations(oid);
    unqueue(oid);
    unqueue(sender);
    mark(PartyTable.members(db, oid));
  }

  void decline(long oid, String senderName) {
    Locks.take(db, List.of(oid));
    invitation(PartyTable.read(db, oid), senderName)
        .ifPresent(invitation -> PartyTable.dropInvitation(db, invitation.getSender(), oid));
    mark(List.of(oid));
  }

  void leave(long oid) {
    PartyTable.lockCircle(db, oid);
    List<Long> members = PartyTable.members(db, oid);
    if (members.isEmpty()) {
      return;
    }
    unqueue(oid);
    retractInvitations(oid);
    for (long leaver : members.size() == 2 ? members : List.of(oid)) {
      PartyTable.remove(db, leaver);
    }
    mark(members);
  }

  /** {@code isRepeat} says that it may have been done already, here and in {@link #promote}. */
  void kick(long leader, String name, boolean isRepeat) {
    PartyTable.lockCircle(db, leader);
    PartyState party = PartyTable.read(db, leader);
    if (!isRepeat || member(party, name).isPresent()) {
      leave(requireFollower(party, leader, name));
    }
  }

  void promote(long leader, String name, boolean isRepeat) {
    PartyTable.lockCircle(db, leader);
    PartyState party = PartyTable.read(db, leader);
    if (isRepeat && party.getId() != 0 && isSame(party.getMembers(0).getName(), name)) {
      return;
    }
    PartyTable.put(db, requireFollower(party, leader, name), party.getId(), -Serials.next(db));
    retractInvitations(leader);
    mark(oids(party));
  }

  /** Returns how many there were. */
  int expireInvitations(long nowMs) {
    Locks.takeAllOf(db, () -> PartyTable.withExpiredInvitations(db, nowMs));
    List<Long> recipients = PartyTable.dropExpiredInvitations(db, nowMs);
    mark(recipients);
    return recipients.size();
  }

  /** Returns the members, or none for a player on its own. */
  private List<Long> requireLead(long oid) {
    List<Long> members = PartyTable.members(db, oid);
    if (members.indexOf(oid) > 0) {
      throw new Declined("Only the party's leader can do that");
    }
    return members;
  }

  private long requireFollower(PartyState party, long leader, String name) {
    requireLead(leader);
    return member(party, name)
        .filter(member -> member.getOid() != leader)
        .orElseThrow(
            () -> new Declined("No other member of your party is named \"%.40s\"".formatted(name)))
        .getOid();
  }

  private void unqueue(long oid) {
    ChangeTable.mark(db, SeatTable.SUBJECT, QueueTable.removeWithParty(db, oid));
  }

  private void retractInvitations(long sender) {
    mark(PartyTable.dropInvitationsFrom(db, sender));
  }

  private void mark(List<Long> oids) {
    ChangeTable.mark(db, PartyTable.SUBJECT, oids);
  }

  private static void requireRoom(List<Long> members, int maxMembers) {
    if (members.size() >= maxMembers) {
      throw new Declined("The party is full, with " + maxMembers + " members");
    }
  }

  private static List<Long> oids(PartyState party) {
    return party.getMembersList().stream().map(PartyMember::getOid).toList();
  }

  private static Optional<PartyMember> member(PartyState party, String name) {
    return party.getMembersList().stream().filter(each -> isSame(each.getName(), name)).findAny();
  }

  private static Optional<Invitation> invitation(PartyState party, String senderName) {
    return party.getInvitationsList().stream()
        .filter(each -> isSame(each.getSenderName(), senderName))
        .findAny();
  }

  private static boolean isSame(String name, String typed) {
    return CharacterNames.nameKey(name).equals(CharacterNames.nameKey(typed.strip()));
  }
}
