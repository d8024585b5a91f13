package multiverse.roles.social.match;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import multiverse.game.changes.ChangeTable;
import multiverse.game.changes.Serials;
import multiverse.game.economy.Catalogue;
import multiverse.game.hooks.Declined;
import multiverse.game.instances.WorldTemplates;
import multiverse.game.matches.MatchResults;
import multiverse.game.matches.MatchTable;
import multiverse.game.matches.Mode;
import multiverse.game.matches.QueueTable;
import multiverse.game.matches.SeatTable;
import multiverse.protocol.MatchList;
import multiverse.protocol.MatchModes;
import multiverse.protocol.MatchQuery;
import multiverse.protocol.MatchReport;
import multiverse.protocol.Reason;
import multiverse.protocol.SocialReply;
import multiverse.protocol.SocialRequest.BodyCase;
import multiverse.roles.social.dispatch.Call;
import multiverse.roles.social.dispatch.Service;
import multiverse.roles.social.dispatch.SocialDispatcher;
import multiverse.roles.social.party.PartyTable;
import org.jdbi.v3.core.Handle;

/** Answers requests about queues and matches, and runs the parts that make and end matches. */
public final class Matchmaking implements Service {
  private static final int MAX_LISTED_MATCHES = 100;

  /** A reply must fit in one message on the bus. */
  private static final int MAX_LIST_BYTES = 256 * 1024;

  private final SocialDispatcher dispatcher;
  private final WorldTemplates templates;
  private final MatchMetrics metrics = new MatchMetrics();
  private final MatchTransfers transfers;

  public Matchmaking(SocialDispatcher dispatcher, WorldTemplates templates) {
    this.dispatcher = dispatcher;
    this.templates = templates;
    transfers = new MatchTransfers(dispatcher, templates, metrics);
    dispatcher.add(transfers.cache);
    dispatcher.add(transfers);
    dispatcher.add(this);
  }

  public Object mbean() {
    return metrics;
  }

  @Override
  public void start() {
    dispatcher.on(BodyCase.LIST_MODES, this::listModes);
    dispatcher.on(BodyCase.JOIN_QUEUE, this::joinQueue);
    dispatcher.on(
        BodyCase.LEAVE_QUEUE, call -> change(call, db -> leaveQueue(db, call.player().oid())));
    dispatcher.on(BodyCase.LEAVE_MATCH, this::leaveMatch);
    onTrusted(BodyCase.LIST_MATCHES, this::listMatches);
    onTrusted(BodyCase.REPORT_RESULT, this::report);
    new Matchmaker(dispatcher, templates, metrics).start();
    new MatchSweep(dispatcher, templates, metrics).start();
  }

  private void onTrusted(BodyCase type, Consumer<Call> handler) {
    dispatcher.on(
        type,
        call -> {
          if (call.player().isTrusted()) {
            handler.accept(call);
          } else {
            call.refuse(Reason.NOT_TRUSTED, "That is for trusted logins, such as a match server's");
          }
        });
  }

  private void change(Call call, Consumer<Handle> work) {
    transfers.cache.change(call, work, () -> {});
  }

  private void listModes(Call call) {
    MatchModes.Builder modes = MatchModes.newBuilder();
    templates.world().modes().values().forEach(mode -> modes.addModes(mode.terms()));
    call.reply(SocialReply.newBuilder().setModes(modes));
  }

  private void joinQueue(Call call) {
    Mode mode = mode(call.request().getJoinQueue());
    long nowMs = dispatcher.context().clock().nowMs();
    change(call, db -> enqueue(db, call.player().oid(), mode, call.isRepeat(), nowMs));
  }

  private static void enqueue(Handle db, long oid, Mode mode, boolean isRepeat, long nowMs) {
    PartyTable.lockCircle(db, oid);
    String name = mode.terms().getName();
    if (QueueTable.modeOf(db, oid).equals(Optional.of(name))
        || (isRepeat && SeatTable.isPlaying(db, oid))) {
      return;
    }
    List<Long> members = PartyTable.members(db, oid);
    List<Long> party = members.isEmpty() ? List.of(oid) : members;
    if (party.get(0) != oid) {
      throw new Declined("Only the party's leader can queue");
    }
    if (party.size() > mode.teamSize()) {
      throw new Declined(
          "Your party is too large for the teams of %s, which have %d"
              .formatted(name, mode.teamSize()));
    }
    for (long member : party) {
      if (SeatTable.isPlaying(db, member)) {
        throw new Declined(
            member == oid ? "You are in a match" : "One of your party is in a match");
      }
    }
    QueueTable.removeWithParty(db, oid);
    QueueTable.add(db, Serials.next(db), name, party, nowMs);
    ChangeTable.mark(db, SeatTable.SUBJECT, party);
  }

  private static void leaveQueue(Handle db, long oid) {
    PartyTable.lockCircle(db, oid);
    if (SeatTable.isPlaying(db, oid)) {
      throw new Declined("Your match has begun");
    }
    ChangeTable.mark(db, SeatTable.SUBJECT, QueueTable.removeWithParty(db, oid));
  }

  private void leaveMatch(Call call) {
    Catalogue catalogue = templates.world().catalogue();
    long nowMs = dispatcher.context().clock().nowMs();
    change(
        call, db -> new MatchResults(db, catalogue, nowMs).forfeit(List.of(call.player().oid())));
  }

  private void listMatches(Call call) {
    MatchQuery query = call.request().getListMatches();
    String mode = query.getMode().isEmpty() ? "" : mode(query.getMode()).terms().getName();
    call.inStore(
        "list_matches",
        db -> MatchTable.running(db, mode, query.getAfter(), MAX_LISTED_MATCHES),
        matches -> {
          MatchList.Builder list = MatchList.newBuilder();
          int bytes = 0;
          for (int i = 0; i < matches.size() && bytes < MAX_LIST_BYTES; i++) {
            list.addMatches(matches.get(i));
            bytes += matches.get(i).getSerializedSize();
          }
          call.reply(SocialReply.newBuilder().setMatches(list));
        });
  }

  private void report(Call call) {
    MatchReport report = call.request().getReportResult();
    Catalogue catalogue = templates.world().catalogue();
    long nowMs = dispatcher.context().clock().nowMs();
    call.inStoreDurably(
        "report_result",
        db ->
            new MatchResults(db, catalogue, nowMs)
                .decide(report.getMatch(), match -> report.getWinner()),
        isNews -> {
          dispatcher.changes().hint();
          call.reply();
        });
  }

  private Mode mode(String name) {
    Map<String, Mode> modes = templates.world().modes();
    Mode mode = modes.get(name.strip().toLowerCase(Locale.ROOT));
    if (mode == null) {
      throw Declined.unknown("match mode", "%.64s".formatted(name), modes.keySet().stream());
    }
    return mode;
  }
}
