package multiverse.social.match;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import multiverse.ledger.Catalogue;
import multiverse.matches.Mode;
import multiverse.matches.Referee;
import multiverse.places.Places;
import multiverse.protocol.MatchList;
import multiverse.protocol.MatchModes;
import multiverse.protocol.MatchQuery;
import multiverse.protocol.MatchReport;
import multiverse.protocol.Reason;
import multiverse.protocol.SocialReply;
import multiverse.protocol.SocialRequest.BodyCase;
import multiverse.rules.Declined;
import multiverse.social.desk.Call;
import multiverse.social.desk.Desk;
import multiverse.social.desk.Service;
import multiverse.tables.ChangeTable;
import multiverse.tables.MatchTable;
import multiverse.tables.PartyTable;
import multiverse.tables.QueueTable;
import multiverse.tables.SeatTable;
import org.jdbi.v3.core.Handle;

/** Answers requests about queues and matches, and runs the parts that make and end matches. */
public final class Matchmaking implements Service {
  private static final int MAX_LISTED_MATCHES = 100;

  /** A reply must fit in one message on the bus. */
  private static final int MAX_LIST_BYTES = 256 * 1024;

  private final Desk desk;
  private final Places places;
  private final MatchFigures figures = new MatchFigures();
  private final Escort escort;

  public Matchmaking(Desk desk, Places places) {
    this.desk = desk;
    this.places = places;
    escort = new Escort(desk, places, figures);
    desk.add(escort.mirror);
    desk.add(escort);
    desk.add(this);
  }

  public MatchesMXBean mbean() {
    return figures;
  }

  @Override
  public void start() {
    desk.on(BodyCase.LIST_MODES, this::listModes);
    desk.on(BodyCase.JOIN_QUEUE, this::joinQueue);
    desk.on(BodyCase.LEAVE_QUEUE, call -> change(call, db -> leaveQueue(db, call.player().oid())));
    desk.on(BodyCase.LEAVE_MATCH, this::leaveMatch);
    onTrusted(BodyCase.LIST_MATCHES, this::listMatches);
    onTrusted(BodyCase.REPORT_RESULT, this::report);
    new Matchmaker(desk, places, figures).start();
    new Timekeeper(desk, places, figures).start();
  }

  private void onTrusted(BodyCase type, Consumer<Call> handler) {
    desk.on(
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
    escort.mirror.change(call, work, () -> {});
  }

  private void listModes(Call call) {
    MatchModes.Builder modes = MatchModes.newBuilder();
    places.world().modes().values().forEach(mode -> modes.addModes(mode.terms()));
    call.reply(SocialReply.newBuilder().setModes(modes));
  }

  private void joinQueue(Call call) {
    Mode mode = mode(call.request().getJoinQueue());
    long nowMs = desk.context().clock().nowMs();
    change(call, db -> enqueue(db, call.player().oid(), mode, call.isRepeat(), nowMs));
  }

  private static void enqueue(Handle db, long oid, Mode mode, boolean isRepeat, long nowMs) {
    long version = ChangeTable.nextVersion(db);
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
    QueueTable.add(db, version, name, party, nowMs);
    ChangeTable.mark(db, SeatTable.SUBJECT, party, version);
  }

  private static void leaveQueue(Handle db, long oid) {
    long version = ChangeTable.nextVersion(db);
    if (SeatTable.isPlaying(db, oid)) {
      throw new Declined("Your match has begun");
    }
    ChangeTable.mark(db, SeatTable.SUBJECT, QueueTable.removeWithParty(db, oid), version);
  }

  private void leaveMatch(Call call) {
    Catalogue catalogue = places.world().catalogue();
    long nowMs = desk.context().clock().nowMs();
    change(call, db -> new Referee(db, catalogue, nowMs).forfeit(List.of(call.player().oid())));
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
    Catalogue catalogue = places.world().catalogue();
    long nowMs = desk.context().clock().nowMs();
    call.inStoreDurably(
        "report_result",
        db ->
            new Referee(db, catalogue, nowMs)
                .decide(report.getMatch(), match -> report.getWinner()),
        isNews -> {
          desk.changes().hint();
          call.reply();
        });
  }

  private Mode mode(String name) {
    Map<String, Mode> modes = places.world().modes();
    Mode mode = modes.get(name.strip().toLowerCase(Locale.ROOT));
    if (mode == null) {
      throw Declined.unknown("match mode", "%.64s".formatted(name), modes.keySet().stream());
    }
    return mode;
  }
}
