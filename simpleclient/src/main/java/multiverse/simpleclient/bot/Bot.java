package multiverse.simpleclient.bot;

import com.google.protobuf.MessageLite;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Supplier;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.protocol.Census;
import multiverse.protocol.CensusRequest;
import multiverse.protocol.Command;
import multiverse.protocol.CommandReply;
import multiverse.protocol.Correction;
import multiverse.protocol.Datum;
import multiverse.protocol.Extension;
import multiverse.protocol.LoginResponse;
import multiverse.protocol.MapTile;
import multiverse.protocol.Move;
import multiverse.protocol.Reason;
import multiverse.protocol.SocialReply;
import multiverse.protocol.SocialRequest;
import multiverse.protocol.SpeedLimit;
import multiverse.protocol.WorldMap;
import multiverse.simpleclient.bot.map.MapIndex;
import multiverse.simpleclient.bot.map.MapSource;
import multiverse.simpleclient.measure.BotRecord;
import multiverse.simpleclient.measure.Failure;
import multiverse.simpleclient.measure.Names;
import multiverse.terrain.Footprints;
import multiverse.terrain.Ground;
import multiverse.tracing.Step;
import multiverse.wire.Data;
import multiverse.wire.PerceptionReader.Seen;
import org.jspecify.annotations.Nullable;

/**
 * One player. Any thread may call it. Actions are timed, and their futures complete on the bot's
 * own thread, or fail with a {@link BotException}. After a lost link it resumes by itself.
 */
public final class Bot {
  private final BotLoop loop;
  private final int id;
  private final Account account;
  private final Journal journal;
  private final List<BotListener> listeners = new CopyOnWriteArrayList<>();

  final BotLifecycle lifecycle;
  final Actions actions;

  private volatile Motion motion = Motion.standing(Point.ORIGIN, 0, 0);

  private volatile double speedLimitMPerS = Double.POSITIVE_INFINITY;
  private long pushedUntilMs;
  private boolean bytesOnly;
  private long instanceId;
  private long correction;
  private int lastLineId;

  public Bot(BotLoop loop, int id, Account account) {
    this.loop = loop;
    this.id = id;
    this.account = account;
    journal = new Journal(id, loop.options.verbose.test(id));
    actions = new Actions(loop, id, account, journal);
    lifecycle = new BotLifecycle(this, id, loop);
  }

  /** Completes once the bot is in the world and its view is complete. */
  public CompletableFuture<@Nullable Void> login() {
    return act("login", lifecycle::logIn);
  }

  /** Leaves the world, or gives up getting in. */
  public CompletableFuture<@Nullable Void> logout() {
    return actions.onLoop(
        () ->
            lifecycle.state == BotState.IN_WORLD
                ? act("logout", lifecycle::logOut)
                : lifecycle.logOut());
  }

  /** Closes the socket as a failing network would, and stays away until {@link #resume}. */
  public CompletableFuture<@Nullable Void> dropLink() {
    return actions.onLoop(lifecycle::dropLink);
  }

  public CompletableFuture<@Nullable Void> resume() {
    return act("resume", lifecycle::resume);
  }

  /**
   * Completes, never with a failure, when the resume that is under way ends. For the bot's thread.
   */
  public CompletableFuture<?> resumeEnded() {
    return lifecycle.transitionEnded();
  }

  public CompletableFuture<@Nullable Void> deleteCharacter(String name) {
    return act(
        "delete",
        () -> {
          CompletableFuture<@Nullable Void> deleted = new CompletableFuture<>();
          LoginFlow dialog = LoginFlow.toDelete(this, name, deleted);
          deleted.whenComplete((unused, failure) -> dialog.cancel());
          dialog.start();
          return loop.within(loop.options.timeoutMs, "no answer from login", deleted);
        });
  }

  /** Sends a change of motion. It does nothing while the bot is out of the world. */
  public void move(Motion next) {
    if (!loop.isCurrent()) {
      loop.execute(() -> move(next));
    } else if (lifecycle.session != null && lifecycle.state == BotState.IN_WORLD) {
      motion = next;
      journal.trace("moves", next);
      loop.meter().count(Names.SENDS);
      tell(listener -> listener.onMove(next));
      if (lifecycle.session != null) {
        Step step = actions.sampleTrace("move", loop.dueNanos());
        lifecycle.session.send(
            Move.newBuilder().setMotion(next.toWire()).setCorrection(correction).build(), step);
        step.end(null);
      }
    }
  }

  /** Changes velocity now, facing the new way. */
  public void head(Point velocity) {
    move(motion.headed(velocity, motionTimeMs()));
  }

  public void stop() {
    if (motion.isMoving()) {
      head(Point.ORIGIN);
    }
  }

  /** Completes when the bot hears its own line. */
  public CompletableFuture<@Nullable Void> say(String text) {
    return act(
        "say",
        () -> {
          CompletableFuture<@Nullable Void> heard = lifecycle.inWorld().say(text);
          loop.meter().count(Names.SENDS);
          return heard;
        });
  }

  /** Gives the reply's text, and fails if the command does. It is timed under its first word. */
  public CompletableFuture<String> command(String text) {
    return act(text.strip().split("\\s", 2)[0], () -> runCommand(text));
  }

  /** Completes once the view of the new place is complete. */
  public CompletableFuture<@Nullable Void> teleport(Point to) {
    Motion there = Motion.standing(to, 0, 0);
    return relocate("/setloc " + there.xMm() + " " + there.yMm() + " " + there.zMm());
  }

  public CompletableFuture<@Nullable Void> teleport(String marker) {
    return relocate("/goto " + marker);
  }

  public CompletableFuture<@Nullable Void> enterInstance(String name) {
    return relocate("/instance " + name);
  }

  /** Sends an extension message that needs no answer. */
  public CompletableFuture<@Nullable Void> send(String type, Map<?, ?> fields) {
    return send(extension(type, fields).build());
  }

  /** The same, but over QUIC it may be lost or overtaken, and holds nothing else up. */
  public CompletableFuture<@Nullable Void> sendUnreliable(String type, Map<?, ?> fields) {
    return send(extension(type, fields).setUnreliable(true).build());
  }

  /** Sends any message of the protocol. */
  public CompletableFuture<@Nullable Void> send(MessageLite message) {
    return actions.onLoop(
        () -> {
          lifecycle.inWorld().send(message);
          return CompletableFuture.completedFuture(null);
        });
  }

  /** Sends an extension message and gives its answer. It is timed under its type. */
  public CompletableFuture<Extension> request(String type, Map<?, ?> fields) {
    Extension.Builder request = extension(type, fields);
    return act(
        type,
        () ->
            lifecycle
                .inWorld()
                .ask(requestId -> request.setId(requestId).build())
                .thenApply(Extension.class::cast)
                .thenApply(answer -> unless(answer.getError(), answer.getDeclined(), answer)));
  }

  /** Asks the social role. It is timed under the name of the request's field, such as invite. */
  public CompletableFuture<SocialReply> ask(SocialRequest.Builder request) {
    return act(
        request.getBodyCase().name().toLowerCase(Locale.ROOT),
        () ->
            lifecycle
                .inWorld()
                .ask(requestId -> request.setId(requestId).build())
                .thenApply(SocialReply.class::cast)
                .thenApply(
                    reply ->
                        unless(
                            reply.getError(),
                            reply.getReason() == Reason.BAD_REQUEST
                                || Session.isDeclined(reply.getReason()),
                            reply)));
  }

  /** Asks the world managers who is near. Only trusted bots may. */
  public CompletableFuture<Census> census() {
    return actions.onLoop(
        () ->
            lifecycle
                .inWorld()
                .ask(requestId -> CensusRequest.newBuilder().setId(requestId).build())
                .thenApply(Census.class::cast)
                .thenApply(answer -> unless(answer.getError(), answer)));
  }

  /** The map of its instance, as the world declares it. */
  public CompletableFuture<MapIndex> mapIndex() {
    MapSource source =
        new MapSource() {
          @Override
          public CompletableFuture<WorldMap> fetchMap() {
            return lifecycle.inWorld().askForMap().thenApply(WorldMap.class::cast);
          }

          @Override
          public CompletableFuture<List<MapTile>> fetchTiles(List<Long> digests) {
            return lifecycle.inWorld().askForTiles(digests);
          }
        };
    return actions.onLoop(() -> loop.mapIndexes.of(instanceId, source));
  }

  /** That map with the changes to footprints that the bot knows of. For the bot's thread. */
  public MapIndex withChanges(MapIndex declared) {
    return lifecycle.session == null
        ? declared
        : lifecycle.session.footprints.applyTo(declared, instanceId);
  }

  /**
   * Runs and times an action of the game's own, on the bot's thread. Its future may complete on
   * any.
   */
  public <T extends @Nullable Object> CompletableFuture<T> act(
      String name, Supplier<CompletableFuture<T>> action) {
    return actions.time(name, action);
  }

  /** Takes the bot out of the run, as an error. */
  public void fail(String reason) {
    fail(reason, "");
  }

  /** The place is the script's file and line. */
  public void fail(String reason, String place) {
    if (!loop.isCurrent()) {
      loop.execute(() -> fail(reason, place));
    } else if (lifecycle.state != BotState.FAILED) {
      journal.warn(place.isEmpty() ? reason : place + ": " + reason);
      loop.meter()
          .error(new Failure(reason, place, 1, List.of(toRecord()), lifecycle.troubleBeganMs()));
      lifecycle.abandon(reason);
    }
  }

  /** Fails the bot if it is still logging in or resuming. For the bot's thread. */
  public void failIfConnecting() {
    if (lifecycle.state == BotState.LOGGING_IN || lifecycle.state == BotState.RESUMING) {
      lifecycle.giveUp(lifecycle.state, "before the run ended");
    }
  }

  /** The other entities in view, as of now. */
  public List<Seen> view() {
    return loop.call(() -> lifecycle.session == null ? List.<Seen>of() : lifecycle.session.view())
        .join();
  }

  /** Its own public and private properties, as of now. */
  public Map<String, Datum> properties() {
    return loop.call(
            () ->
                lifecycle.session == null
                    ? Map.<String, Datum>of()
                    : lifecycle.session.ownProperties())
        .join();
  }

  public Optional<Seen> see(long oid) {
    return loop.call(
            () -> lifecycle.session == null ? Optional.<Seen>empty() : lifecycle.session.see(oid))
        .join();
  }

  /** Before login: the bot will count perception and chat without decoding them. */
  public void setBytesOnly(boolean bytesOnly) {
    this.bytesOnly = bytesOnly;
  }

  public boolean isBytesOnly() {
    return bytesOnly;
  }

  public void addListener(BotListener listener) {
    listeners.add(listener);
  }

  public void removeListener(BotListener listener) {
    listeners.remove(listener);
  }

  /** The bot's number in logs and reports. */
  public int id() {
    return id;
  }

  public Account account() {
    return account;
  }

  public BotLoop loop() {
    return loop;
  }

  public BotState state() {
    return lifecycle.state;
  }

  /** Why the bot is in its state, or empty. */
  public String cause() {
    return lifecycle.cause;
  }

  /** The proxy's last welcome, with the world's settings; empty before the first login. */
  public LoginResponse welcome() {
    return lifecycle.welcome;
  }

  public long oid() {
    return lifecycle.welcome.getSelf().getOid();
  }

  public String name() {
    return lifecycle.welcome.getSelf().getName();
  }

  public Motion motion() {
    return motion;
  }

  public Point position() {
    return motion.positionAt(motionTimeMs());
  }

  /** The top speed that the world's script has set, or infinity. */
  public double speedLimitMPerS() {
    return speedLimitMPerS;
  }

  /** When the last push ends, before which the world takes no move. For the bot's thread. */
  public long pushedUntilMs() {
    return pushedUntilMs;
  }

  /** Now, but never before the current motion began, which the server's clock may have stamped. */
  public long motionTimeMs() {
    return Math.max(loop.nowMs(), motion.startMs());
  }

  /** The id of its instance; 0 is the main world. For the bot's thread, as are the next three. */
  public long instance() {
    return instanceId;
  }

  public boolean hasCompleteView() {
    return lifecycle.session != null
        && lifecycle.state == BotState.IN_WORLD
        && lifecycle.session.settled().isDone();
  }

  /** True while it resumes because its proxy asked it to. For the bot's thread. */
  public boolean isTransferring() {
    return lifecycle.transferring;
  }

  /** The earliest time at which the last link may have died. */
  public long linkDownSinceMs() {
    return lifecycle.linkDownSinceMs;
  }

  public List<String> lastEvents() {
    return journal.lines();
  }

  /** To show with a failure. For the bot's thread. */
  public BotRecord toRecord() {
    return new BotRecord(id, name(), oid(), journal.lines());
  }

  Journal journal() {
    return journal;
  }

  void tell(Consumer<BotListener> event) {
    for (BotListener listener : listeners) {
      try {
        event.accept(listener);
      } catch (RuntimeException e) {
        loop.execute(() -> fail(BotException.describe(e)));
      }
    }
  }

  void onWelcome(LoginResponse response) {
    motion = Motion.fromWire(response.getMotion());
    correction = response.getCorrection();
    instanceId = response.getInstance();
    pushedUntilMs = 0;
    speedLimitMPerS = speedOf(response.getSpeedLimit());
  }

  void onSpeedLimit(SpeedLimit limit) {
    speedLimitMPerS = speedOf(limit);
    journal.note("speed limit:", speedLimitMPerS);
    if (motion.speedMPerS() > speedLimitMPerS) {
      double share = speedLimitMPerS / motion.speedMPerS();
      Point velocity = motion.velocity();
      head(new Point(velocity.x() * share, velocity.y() * share, velocity.z() * share));
    }
  }

  private static double speedOf(SpeedLimit limit) {
    return limit.hasMaxSpeedMPerS() ? limit.getMaxSpeedMPerS() : Double.POSITIVE_INFINITY;
  }

  /** The server stops a character that has lost its link. */
  void onDisconnected() {
    motion = motion.stoppedAt(motionTimeMs());
  }

  void onCorrection(Correction received) {
    motion = Motion.fromWire(received.getMotion());
    correction = received.getNumber();
    instanceId = received.getInstance();
    if (received.getCause().equals(Footprints.BLOCKED)
        || received.getCause().equals(Ground.TOO_STEEP)) {
      loop.mapIndexes.forget(instanceId);
    }
    pushedUntilMs = received.hasPush() ? motion.startMs() : 0;
    if (received.hasPush()) {
      journal.note("pushed to", motion.position());
    } else if (received.getCause().isEmpty()) {
      journal.note("teleported to", motion.position());
    } else {
      journal.note("corrected:", received.getCause());
      loop.meter().count(Names.CORRECTIONS);
    }
  }

  private CompletableFuture<String> runCommand(String text) {
    return lifecycle
        .inWorld()
        .ask(requestId -> Command.newBuilder().setId(requestId).setText(text).build())
        .thenApply(CommandReply.class::cast)
        .thenApply(
            reply ->
                unless(
                    reply.getOk() ? "" : text + ": " + reply.getText(),
                    reply.getDeclined(),
                    reply.getText()));
  }

  private CompletableFuture<@Nullable Void> relocate(String command) {
    return act(
        "teleport",
        () -> {
          Session asked = lifecycle.inWorld();
          return runCommand(command)
              .thenCompose(
                  reply ->
                      loop.within(
                          loop.options.timeoutMs,
                          "the view did not become complete",
                          asked.settled().copy()));
        });
  }

  private static Extension.Builder extension(String type, Map<?, ?> fields) {
    return Extension.newBuilder().setType(type).putAllFields(Data.encodeFields(fields));
  }

  /** The numbers go on across links, so that a listener can tell any two of its lines apart. */
  int nextLineId() {
    lastLineId = lastLineId % Integer.MAX_VALUE + 1;
    return lastLineId;
  }

  private static <T> T unless(String error, T answer) {
    return unless(error, false, answer);
  }

  private static <T> T unless(String error, boolean declined, T answer) {
    if (!error.isEmpty()) {
      throw declined ? new BotException.Declined(error) : new BotException(error);
    }
    return answer;
  }
}
