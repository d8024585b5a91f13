package multiverse.roles.proxy.relay;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import it.unimi.dsi.fastutil.longs.LongSets;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import multiverse.cluster.membership.MemberIds;
import multiverse.cluster.messages.Input;
import multiverse.cluster.messages.Member;
import multiverse.cluster.messages.Placement;
import multiverse.cluster.messages.SocialItem;
import multiverse.cluster.messages.SocialPacket;
import multiverse.cluster.messages.Topics;
import multiverse.cluster.messages.Whereabouts;
import multiverse.cluster.ownership.ControlledEntity;
import multiverse.cluster.reliable.SocialStream;
import multiverse.edge.link.Client;
import multiverse.game.economy.Catalogue;
import multiverse.game.economy.InventoryTable;
import multiverse.platform.role.NamedCounters;
import multiverse.platform.role.RoleContext;
import multiverse.platform.role.Ticker;
import multiverse.protocol.BlockedList;
import multiverse.protocol.Line;
import multiverse.protocol.Lines;
import multiverse.protocol.Reason;
import multiverse.protocol.SocialEvent;
import multiverse.protocol.SocialReply;
import multiverse.protocol.SocialRequest;
import multiverse.tracing.Step;
import org.jspecify.annotations.Nullable;

/**
 * A shard's link to the social roles. It tells all of them who is online, and sends each player's
 * requests to one, its home. If that role dies, its unanswered requests go to the next home.
 */
public final class SocialRelay {
  public static final int MAX_OPEN_CALLS = 100;
  private static final long LISTENING_TIMEOUT_MS = 20_000;
  private static final String STORE_FAILED = "The database is down or overloaded";

  /** A player, as far as the social roles are concerned. */
  public final class Attachment {
    private final Client client;
    private final ControlledEntity entity;
    private final String name;
    private Whereabouts whereabouts = Whereabouts.getDefaultInstance();
    private String home = "";
    private boolean fresh = true;
    private boolean travelling;
    private int openCalls;

    /** The OIDs of those whom the player has blocked. */
    private LongSet blocked = LongSets.EMPTY_SET;

    private final Consumer<LongSet> onBlocked;

    private Attachment(
        Client client, ControlledEntity entity, String name, Consumer<LongSet> onBlocked) {
      this.onBlocked = onBlocked;
      this.client = client;
      this.entity = entity;
      this.name = name;
    }

    public void ask(SocialRequest request, String traceparent) {
      if (openCalls == MAX_OPEN_CALLS) {
        refuse(request, Reason.TOO_FAST, MAX_OPEN_CALLS + " requests await answers already");
        return;
      }
      openCalls++;
      if (request.hasReadInventory() && starter != null) {
        readInventory(request, traceparent, starter);
        return;
      }
      Call call =
          new Call(
              this,
              item().setCall(++lastCall).setRequest(request).setTraceparent(traceparent).build(),
              context.clock().nowMs());
      calls.put(lastCall, call);
      ticker.request();
      dispatch(call);
    }

    /** The commonest request needs only the store, so it is spared two trips on the bus. */
    private void readInventory(SocialRequest request, String traceparent, Catalogue catalogue) {
      Step step = context.requests().handle("proxy", request.getBodyCase(), traceparent);
      long oid = entity.oid();
      context.readStore(
          "read_inventory",
          db -> InventoryTable.read(db, catalogue, oid),
          inventory -> {
            openCalls--;
            step.end(null);
            client.send(
                SocialReply.newBuilder().setId(request.getId()).setInventory(inventory).build());
          },
          failure -> {
            openCalls--;
            step.end(STORE_FAILED);
            refuse(request, Reason.UNAVAILABLE, STORE_FAILED);
          });
    }

    public void onTeleported() {
      if (travelling) {
        travelling = false;
        locate();
      }
    }

    private void travel(Placement destination) {
      travelling = entity.offer(Input.newBuilder().setTravel(destination));
      if (!travelling) {
        client.dismiss(Reason.UNAVAILABLE, "the world has stopped taking input");
      }
    }

    /** Tells its home where the player is. During a teleport, that is done on arrival. */
    private void locate() {
      SocialStream stream = streams.get(home);
      if (stream != null && !travelling) {
        stream.send(item().setLocated(entity.placement()).build());
      }
    }

    public void leave(boolean forGood) {
      byRoom.remove(whereabouts.getRoom(), this);
      if (attachments.remove(entity.oid(), this)) {
        SocialItem departure =
            item()
                .setDeparture(
                    forGood ? SocialItem.Departure.LOGGED_OUT : SocialItem.Departure.LINK_LOST)
                .build();
        streams.values().forEach(stream -> stream.send(departure));
      }
    }

    /** Passes an event on, without the lines of those whom the player has blocked. */
    private void show(SocialEvent event) {
      if (event.hasBlocked()) {
        blocked =
            LongOpenHashSet.toSet(
                event.getBlocked().getEntriesList().stream().mapToLong(BlockedList.Entry::getOid));
        onBlocked.accept(blocked);
      }
      if (blocked.isEmpty() || !event.hasLines()) {
        client.send(event);
        return;
      }
      List<Line> wanted =
          event.getLines().getLinesList().stream()
              .filter(line -> !blocked.contains(line.getSender()))
              .toList();
      if (!wanted.isEmpty()) {
        client.send(
            SocialEvent.newBuilder().setLines(Lines.newBuilder().addAllLines(wanted)).build());
      }
    }

    public void refuse(SocialRequest request, Reason reason, String error) {
      refusals.add(reason);
      client.send(
          SocialReply.newBuilder()
              .setId(request.getId())
              .setReason(reason)
              .setError(error)
              .build());
    }

    private void announceTo(String social) {
      SocialStream stream = streams.get(social);
      if (stream != null) {
        boolean isHome = social.equals(home);
        stream.send(
            item()
                .setArrival(
                    SocialItem.Arrival.newBuilder()
                        .setName(name)
                        .setTrusted(entity.isTrusted())
                        .setWhereabouts(whereabouts)
                        .setHome(isHome)
                        .setFresh(fresh))
                .build());
        fresh &= !isHome;
      }
    }

    private SocialItem.Builder item() {
      return SocialItem.newBuilder().setOid(entity.oid()).setSession(entity.session());
    }
  }

  private static final class Call {
    final Attachment attachment;
    final SocialItem item;
    final long askedMs;
    boolean wasSent;

    /** Null while it waits for a home. */
    @Nullable SocialStream sentOn;

    Call(Attachment attachment, SocialItem item, long askedMs) {
      this.attachment = attachment;
      this.item = item;
      this.askedMs = askedMs;
    }
  }

  private final RoleContext context;
  private final String memberId;
  private final String address;
  private final NamedCounters refusals;
  private final Ticker ticker;
  private final Map<Long, Attachment> attachments = new LinkedHashMap<>();
  private final SetMultimap<String, Attachment> byRoom = LinkedHashMultimap.create();
  private final Map<Long, Call> calls = new LinkedHashMap<>();
  private final Map<String, SocialStream> streams = new TreeMap<>();
  private List<Member> serving = List.of();

  /** Has only the starting inventory. Null until a social role has told of that. */
  private @Nullable Catalogue starter;

  private long lastCall;
  private long lastGeneration;

  public SocialRelay(RoleContext context, String memberId, String address, NamedCounters refusals) {
    this.context = context;
    this.memberId = memberId;
    this.address = address;
    this.refusals = refusals;
    ticker = new Ticker(context.loop(), context.clock(), SocialStream.TICK_MS, this::tick);
  }

  public void start() {
    context.bus().subscribe(Topics.social(address), this::hear);
  }

  /**
   * {@code onBlocked} hears whom the player has blocked: at first, if anyone, and at each change.
   */
  public Attachment admit(
      Client client,
      ControlledEntity entity,
      String name,
      BlockedList blocked,
      Consumer<LongSet> onBlocked) {
    Attachment attachment = new Attachment(client, entity, name, onBlocked);
    if (blocked.getEntriesCount() > 0) {
      // So its home will send the list even if that has become empty since it was read.
      attachment.fresh = false;
      attachment.show(SocialEvent.newBuilder().setBlocked(blocked).build());
    }
    attachments.put(entity.oid(), attachment);
    attachment.home = homeOf(entity.oid());
    streams.keySet().forEach(attachment::announceTo);
    return attachment;
  }

  /** The social roles that are not gone, and those of them that take players. */
  public void onMembership(List<Member> alive, List<Member> nowServing) {
    List<String> aliveIds = ids(alive);
    if (streams.keySet().equals(Set.copyOf(aliveIds)) && ids(serving).equals(ids(nowServing))) {
      return;
    }
    serving = nowServing;
    Set<String> gone = new TreeSet<>(streams.keySet());
    aliveIds.forEach(gone::remove);
    gone.forEach(social -> Objects.requireNonNull(streams.remove(social)).close());
    aliveIds.stream().filter(social -> !streams.containsKey(social)).forEach(this::open);
    for (Attachment attachment : attachments.values()) {
      String former = attachment.home;
      attachment.home = homeOf(attachment.entity.oid());
      if (!former.equals(attachment.home)) {
        attachment.announceTo(former);
        attachment.announceTo(attachment.home);
      }
    }
    dispatchUnsentCalls();
  }

  private static List<String> ids(List<Member> members) {
    return members.stream().map(Member::getId).toList();
  }

  private String homeOf(long oid) {
    return serving.isEmpty() ? "" : MemberIds.pick(serving, oid).getId();
  }

  private void open(String social) {
    SocialStream former =
        streams.put(
            social, new SocialStream(context, ticker, address, memberId, social, ++lastGeneration));
    if (former != null) {
      former.close();
    }
    attachments.values().forEach(attachment -> attachment.announceTo(social));
  }

  private void dispatchUnsentCalls() {
    calls.values().stream()
        .filter(call -> !streams.containsValue(call.sentOn))
        .forEach(this::dispatch);
  }

  private void dispatch(Call call) {
    call.sentOn = streams.get(call.attachment.home);
    if (call.sentOn != null) {
      call.sentOn.send(call.wasSent ? call.item.toBuilder().setRepeat(true).build() : call.item);
      call.wasSent = true;
    }
  }

  private void hear(SocialPacket packet) {
    String social = packet.getSender();
    SocialStream stream = streams.get(social);
    if (stream == null || stream.generation() != packet.getGeneration()) {
      return;
    }
    if (packet.getClosed()) {
      open(social);
      dispatchUnsentCalls();
      return;
    }
    for (SocialItem item : stream.receive(packet)) {
      if (item.hasReply()) {
        answer(item);
      } else if (item.hasStartingInventory()) {
        starter = new Catalogue(Map.of(), item.getStartingInventory());
      } else if (item.hasPush()) {
        push(social, item.getPush());
      } else {
        execute(social, item);
      }
    }
  }

  private void answer(SocialItem item) {
    Call call = calls.remove(item.getCall());
    if (call != null) {
      call.attachment.openCalls--;
      call.attachment.client.send(item.getReply());
    }
  }

  private void push(String social, SocialItem.Push push) {
    // A copy, since a send may end a connection.
    for (Attachment attachment : List.copyOf(byRoom.get(push.getRoom()))) {
      attachment.show(push.getEvent());
    }
    for (int i = 0; i < push.getOidsCount(); i++) {
      Attachment attachment = attachments.get(push.getOids(i));
      if (attachment != null && (!push.getFromHome() || attachment.home.equals(social))) {
        attachment.show(push.getEvent());
      }
    }
  }

  private void execute(String social, SocialItem order) {
    Attachment attachment = attachments.get(order.getOid());
    if (attachment == null || attachment.entity.session() != order.getSession()) {
      return;
    }
    if (order.hasWhereabouts()) {
      byRoom.remove(attachment.whereabouts.getRoom(), attachment);
      attachment.whereabouts = order.getWhereabouts();
      if (!attachment.whereabouts.getRoom().isEmpty()) {
        byRoom.put(attachment.whereabouts.getRoom(), attachment);
      }
      streams.forEach(
          (other, stream) -> {
            if (!other.equals(social) || !social.equals(attachment.home)) {
              stream.send(order);
            }
          });
    } else if (attachment.home.equals(social) && order.hasLocate()) {
      attachment.locate();
    } else if (attachment.home.equals(social) && order.hasTravel()) {
      attachment.travel(order.getTravel());
    }
  }

  private void tick() {
    for (String social : List.copyOf(streams.keySet())) {
      SocialStream stream = Objects.requireNonNull(streams.get(social));
      stream.tick();
      if (stream.isOverfull()) {
        open(social);
        dispatchUnsentCalls();
      }
    }
    long overdueMs = context.clock().nowMs() - LISTENING_TIMEOUT_MS;
    for (Iterator<Call> oldest = calls.values().iterator(); oldest.hasNext(); ) {
      Call call = oldest.next();
      if (call.askedMs > overdueMs) {
        ticker.request();
        return;
      }
      oldest.remove();
      call.attachment.openCalls--;
      call.attachment.refuse(call.item.getRequest(), Reason.UNAVAILABLE, "No social role answered");
    }
  }
}
