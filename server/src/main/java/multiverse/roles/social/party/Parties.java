package multiverse.roles.social.party;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import multiverse.game.hooks.Declined;
import multiverse.metrics.Metric;
import multiverse.platform.role.NamedCounters;
import multiverse.protocol.Line;
import multiverse.protocol.PartyState;
import multiverse.protocol.SocialEvent;
import multiverse.protocol.SocialRequest.BodyCase;
import multiverse.roles.social.dispatch.Call;
import multiverse.roles.social.dispatch.ChatLines;
import multiverse.roles.social.dispatch.PeriodicJob;
import multiverse.roles.social.dispatch.Service;
import multiverse.roles.social.dispatch.SocialDispatcher;
import multiverse.roles.social.dispatch.SocialSettings;
import multiverse.roles.social.dispatch.StateCache;

/** Takes requests about parties to the store, and shows each player its party. */
public final class Parties implements Service {
  private static final long SWEEP_MS = 1000;

  private record Sweep(int parties, int expired) {}

  private final SocialDispatcher dispatcher;
  private final StateCache<PartyState> cache;
  private final PeriodicJob sweep;
  private final int maxMembers;
  private final long invitationLifetimeMs;

  /** In the whole world. Only the leading role counts them, and the other roles show 0. */
  @Metric private final AtomicInteger parties = new AtomicInteger();

  /** Requests that were carried out, such as {@code invite} and {@code kick}. */
  @Metric private final NamedCounters actionsByType = new NamedCounters();

  @Metric private final LongAdder expiredInvitationCount = new LongAdder();

  public Parties(SocialDispatcher dispatcher) {
    this.dispatcher = dispatcher;
    maxMembers = dispatcher.context().settings().get(SocialSettings.PARTY_SIZE);
    invitationLifetimeMs =
        dispatcher.context().settings().get(SocialSettings.INVITATION_LIFETIME_MS);
    sweep = new PeriodicJob(dispatcher, "sweep_parties");
    cache =
        new StateCache<>(
            dispatcher,
            PartyTable.SUBJECT,
            PartyState.getDefaultInstance(),
            PartyTable::read,
            (player, party) -> player.show(SocialEvent.newBuilder().setParty(party).build()));
    dispatcher.add(cache);
    dispatcher.add(this);
  }

  @Override
  public void start() {
    dispatcher.on(BodyCase.INVITE, this::invite);
    dispatcher.on(BodyCase.ACCEPT_INVITATION, this::accept);
    dispatcher.on(BodyCase.PARTY_SAY, this::say);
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
    sweep.repeat(SWEEP_MS, this::sweep, () -> parties.set(0));
  }

  private void on(BodyCase type, BiConsumer<PartyChange, Call> rule) {
    dispatcher.on(type, call -> apply(call, change -> rule.accept(change, call)));
  }

  private void apply(Call call, Consumer<PartyChange> rule) {
    cache.change(
        call,
        db -> rule.accept(new PartyChange(db)),
        () -> actionsByType.add(call.request().getBodyCase()));
  }

  private void invite(Call call) {
    long expiryMs = nowMs() + invitationLifetimeMs;
    dispatcher.withNamed(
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

  /** The members are read from the store, so that a kicked player can neither speak nor listen. */
  private void say(Call call) {
    Line line = ChatLines.of(call, Line.Channel.PARTY, call.request().getPartySay());
    call.inStore(
        "party_say",
        db -> PartyTable.members(db, oid(call)),
        members -> {
          if (members.isEmpty()) {
            throw new Declined("You are in no party");
          }
          dispatcher.tell(
              members.stream().flatMap(oid -> Stream.ofNullable(dispatcher.online(oid))).toList(),
              ChatLines.event(List.of(line)));
          actionsByType.add(BodyCase.PARTY_SAY);
          call.reply();
        });
  }

  private void sweep() {
    long nowMs = nowMs();

    sweep.run(
        db ->
            new Sweep(
                PartyTable.count(db),
                PartyTable.withExpiredInvitations(db, nowMs).isEmpty()
                    ? 0
                    : new PartyChange(db).expireInvitations(nowMs)),
        done -> {
          parties.set(done.parties);
          expiredInvitationCount.add(done.expired);
          if (done.expired > 0) {
            dispatcher.changes().hint();
          }
        });
  }

  private long nowMs() {
    return dispatcher.context().clock().nowMs();
  }

  private static long oid(Call call) {
    return call.player().oid();
  }
}
