package multiverse.social.party;

import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import multiverse.protocol.Line;
import multiverse.protocol.PartyState;
import multiverse.protocol.SocialEvent;
import multiverse.protocol.SocialRequest.BodyCase;
import multiverse.rules.Declined;
import multiverse.social.desk.Call;
import multiverse.social.desk.Chore;
import multiverse.social.desk.Desk;
import multiverse.social.desk.Mirror;
import multiverse.social.desk.Service;
import multiverse.social.desk.SocialSettings;
import multiverse.social.desk.Talk;
import multiverse.tables.PartyTable;

/** Takes requests about parties to the store, and shows each player its party. */
public final class Parties implements Service {
  private static final long SWEEP_MS = 1000;

  private record Sweep(int parties, int expired) {}

  private final Desk desk;
  private final PartyFigures figures = new PartyFigures();
  private final Mirror<PartyState> mirror;
  private final Chore sweep;
  private final int maxMembers;
  private final long invitationLifetimeMs;

  public Parties(Desk desk) {
    this.desk = desk;
    maxMembers = desk.context().settings().get(SocialSettings.PARTY_SIZE);
    invitationLifetimeMs = desk.context().settings().get(SocialSettings.INVITATION_LIFETIME_MS);
    sweep = new Chore(desk, "sweep_parties");
    mirror =
        new Mirror<>(
            desk,
            PartyTable.SUBJECT,
            PartyState.getDefaultInstance(),
            PartyTable::read,
            (player, party) -> player.show(SocialEvent.newBuilder().setParty(party).build()));
    desk.add(mirror);
    desk.add(this);
  }

  public PartiesMXBean mbean() {
    return figures;
  }

  @Override
  public void start() {
    desk.on(BodyCase.INVITE, this::invite);
    desk.on(BodyCase.ACCEPT_INVITATION, this::accept);
    desk.on(BodyCase.PARTY_SAY, this::say);
    on(
        BodyCase.DECLINE_INVITATION,
        (change, call) -> change.decline(oid(call), call.request().getDeclineInvitation()));
    on(BodyCase.LEAVE_PARTY, (change, call) -> change.leave(oid(call)));
    on(
        BodyCase.KICK,
        (change, call) -> change.kick(oid(call), call.request().getKick(), call.isRepeat()));
    on(
        BodyCase.PROMOTE,
        (change, call) -> change.promote(oid(call), call.request().getPromote(), call.isRepeat()));
    desk.context().loop().every(SWEEP_MS, this::sweep);
  }

  private void on(BodyCase type, BiConsumer<PartyChange, Call> rule) {
    desk.on(type, call -> apply(call, change -> rule.accept(change, call)));
  }

  private void apply(Call call, Consumer<PartyChange> rule) {
    mirror.change(
        call,
        db -> rule.accept(new PartyChange(db)),
        () -> figures.actions.add(call.request().getBodyCase()));
  }

  private void invite(Call call) {
    long expiryMs = nowMs() + invitationLifetimeMs;
    desk.withNamed(
        call,
        call.request().getInvite(),
        guest ->
            apply(
                call,
                change ->
                    change.invite(oid(call), guest.oid(), guest.name(), maxMembers, expiryMs)));
  }

  private void accept(Call call) {
    long nowMs = nowMs();
    apply(
        call,
        change ->
            change.accept(oid(call), call.request().getAcceptInvitation(), maxMembers, nowMs));
  }

  /** The roster is read afresh, so that nobody is heard, or hears, after being kicked. */
  private void say(Call call) {
    Line line = Talk.line(desk, call, Line.Channel.PARTY, call.request().getPartySay());
    if (line == null) {
      return;
    }
    call.inStore(
        "party_say",
        db -> PartyTable.members(db, oid(call)),
        members -> {
          if (members.isEmpty()) {
            throw new Declined("You are in no party");
          }
          desk.tell(
              members.stream().flatMap(oid -> Stream.ofNullable(desk.online(oid))).toList(),
              Talk.event(List.of(line)));
          figures.actions.add(BodyCase.PARTY_SAY);
          call.reply();
        });
  }

  private void sweep() {
    long nowMs = nowMs();
    if (sweep.mayRun()) {
      sweep.run(
          db ->
              new Sweep(
                  PartyTable.count(db),
                  PartyTable.hasExpiredInvitations(db, nowMs)
                      ? new PartyChange(db).expireInvitations(nowMs)
                      : 0),
          done -> {
            figures.parties.set(done.parties);
            figures.expired.add(done.expired);
            if (done.expired > 0) {
              desk.changes().hint();
            }
          });
    } else if (!desk.isSteward()) {
      figures.parties.set(0);
    }
  }

  private long nowMs() {
    return desk.context().clock().nowMs();
  }

  private static long oid(Call call) {
    return call.player().oid();
  }
}
