package multiverse.roles.proxy;

import com.google.protobuf.MessageLite;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import multiverse.cluster.messages.Input;
import multiverse.cluster.messages.Notice;
import multiverse.cluster.messages.ScriptState;
import multiverse.cluster.messages.Status;
import multiverse.cluster.messages.TopSpeed;
import multiverse.cluster.ownership.ControlledEntity;
import multiverse.cluster.ownership.Controller;
import multiverse.game.characters.SessionTable;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.platform.role.Loop;
import multiverse.platform.role.RoleContext;
import multiverse.platform.text.OneLine;
import multiverse.protocol.Appearance;
import multiverse.protocol.Audience;
import multiverse.protocol.BlockedList;
import multiverse.protocol.CensusRequest;
import multiverse.protocol.Chat;
import multiverse.protocol.Command;
import multiverse.protocol.CommandReply;
import multiverse.protocol.Correction;
import multiverse.protocol.Extension;
import multiverse.protocol.LoginResponse;
import multiverse.protocol.Move;
import multiverse.protocol.PropertyChange;
import multiverse.protocol.Reason;
import multiverse.protocol.SocialRequest;
import multiverse.protocol.SpeedLimit;
import multiverse.roles.proxy.limits.Capacity;
import multiverse.roles.proxy.limits.EarlyMoves;
import multiverse.roles.proxy.limits.ProxyLimits;
import multiverse.roles.proxy.relay.CensusRelay;
import multiverse.roles.proxy.relay.MuteWatch;
import multiverse.roles.proxy.relay.SocialRelay;
import multiverse.roles.proxy.view.Viewer;
import multiverse.tracing.Step;
import multiverse.wire.Audiences;
import multiverse.wire.Data;
import org.jspecify.annotations.Nullable;

/** Joins a client to its character: input goes to the world, and notices come back. */
final class Player implements ConnectionState, ControlledEntity.Listener {
  private static final int MAX_TYPE_CHARACTERS = 100;
  private static final String OVERLOADED = "The world is overloaded, so try again";

  /** After these the character leaves at once; after any other, it waits to be resumed. */
  private static final Set<Reason> FINAL =
      Set.of(
          Reason.LOGGED_OUT,
          Reason.IDLE,
          Reason.KICKED,
          Reason.TOO_FAST,
          Reason.BAD_FRAME,
          Reason.BAD_REQUEST);

  /** What all of a shard's players use. */
  record Services(
      RoleContext context,
      ProxyConfig config,
      ProxyMetrics metrics,
      ProxyLimits limits,
      MuteWatch mutes,
      Controller controller,
      Flusher flusher,
      SocialRelay social,
      CensusRelay census) {}

  private final Services services;
  private final Connection connection;
  private final Appearance appearance;
  private final Capacity.Reservation reservation;
  private final EarlyMoves inputs;
  private Step login;
  private SpeedLimit speedLimit = SpeedLimit.getDefaultInstance();
  private Audience audience = Audiences.EVERYONE;

  /** What came with one status goes out in one write, once the client has been let in. */
  private final List<MessageLite> unsent = new ArrayList<>(0);

  private final OwnProperties properties = new OwnProperties();
  private @Nullable ControlledEntity entity;
  private @Nullable PlayerChat chat;
  private BlockedList blockedAtLogin = BlockedList.getDefaultInstance();
  private Flusher.@Nullable Recipient recipient;
  private SocialRelay.@Nullable Attachment attachment;
  private Loop.@Nullable Timer grace;

  Player(
      Services services,
      Connection connection,
      Appearance appearance,
      Capacity.Reservation reservation,
      Step login) {
    this.login = login;
    this.services = services;
    this.connection = connection;
    this.appearance = appearance;
    this.reservation = reservation;
    inputs = new EarlyMoves(services.context, this::sendToWorld);
    services.metrics.users.incrementAndGet();
  }

  void join(SessionTable.Redeemed redeemed) {
    entity = services.controller.take(redeemed.stored(), redeemed.session(), this);
    if (entity == null) {
      onEnded(Reason.SUPERSEDED);
    } else {
      chat = new PlayerChat(services, connection, entity, redeemed, this::offer);
      blockedAtLogin = redeemed.chat().blocked();
    }
  }

  void onMutesChange() {
    if (chat != null) {
      chat.onMutesChange();
    }
  }

  /** As its world manager last reported it. */
  ScriptState scriptState() {
    return entity == null ? ScriptState.getDefaultInstance() : entity.scriptState();
  }

  Appearance appearance() {
    return appearance;
  }

  @Override
  public Point positionAt(long nowMs) {
    return entity == null
        ? Point.ORIGIN
        : Motion.fromWire(entity.placement().getMotion()).positionAt(nowMs);
  }

  @Override
  public boolean handle(MessageLite message) {
    if (message instanceof Move move) {
      offer(Input.newBuilder().setMove(move));
    } else if (message instanceof Chat line && chat != null) {
      chat.say(line);
    } else if (message instanceof Command command) {
      if (OneLine.isTooLong(command.getText())) {
        services.metrics.refusals.add(Reason.BAD_REQUEST);
        fail(command, "A command has at most " + OneLine.MAX_CHARACTERS + " characters");
      } else if (refusesForOverload()) {
        fail(command, OVERLOADED);
      } else {
        offer(Input.newBuilder().setCommand(command));
      }
    } else if (message instanceof Extension extension) {
      if (refusesForOverload()) {
        fail(extension, OVERLOADED);
      } else {
        pass(extension);
      }
    } else if (message instanceof CensusRequest request && recipient != null) {
      askCensus(request.getId());
    } else if (message instanceof SocialRequest request && attachment != null && chat != null) {
      chat.ask(attachment, request);
    } else {
      return false;
    }
    return true;
  }

  @Override
  public boolean isAdmitted() {
    return recipient != null;
  }

  @Override
  public long instance() {
    return entity == null ? 0 : entity.placement().getInstance();
  }

  @Override
  public void onEnd(Reason reason) {
    login.end(reason.name());
    services.metrics.users.decrementAndGet();
    if (recipient != null) {
      services.metrics.logouts.increment();
      services.flusher.removeRecipient(recipient);
    }
    if (attachment != null) {
      attachment.leave(FINAL.contains(reason));
    }
    if (chat != null) {
      chat.close();
    }
    inputs.close();
    ControlledEntity character = entity;
    if (character == null || FINAL.contains(reason)) {
      leave();
    } else {
      character.signal(Input.Signal.HALT);
      grace = services.context.loop().schedule(services.config.graceMs(), this::leave);
    }
  }

  private void leave() {
    reservation.release();
    if (entity != null) {
      entity.signal(Input.Signal.LEAVE);
    }
  }

  @Override
  public void onStatus(Status status) {
    if (recipient != null) {
      recipient.viewer.place(status.getPlacement());
    } else if (connection.client.isOpen()) {
      welcome(status);
      sendUnsent();
    }
    if (recipient != null && !unsent.isEmpty()) {
      recipient.sendWithView(unsent);
      unsent.clear();
    }
  }

  @Override
  public void onScriptState() {
    if (entity == null) {
      return;
    }
    ScriptState scriptState = entity.scriptState();
    PropertyChange change = properties.changeTo(scriptState);
    if (change != null) {
      tell(change);
    }
    SpeedLimit limit = speedLimitOf(scriptState);
    if (recipient != null && !limit.equals(speedLimit)) {
      speedLimit = limit;
      tell(limit);
    }
    if (recipient != null && !scriptState.getAudience().equals(audience)) {
      audience = scriptState.getAudience();
      tell(audience);
    }
  }

  @Override
  public void onEvent(Notice.Event event) {
    PropertyChange change = properties.changeTo(event);
    if (change != null) {
      tell(change);
    }
    tell(event.getExtension());
  }

  @Override
  public void onNotice(Notice notice) {
    switch (notice.getBodyCase()) {
      case CORRECTION -> correct(notice.getCorrection());
      case REPLY -> tell(notice.getReply());
      case CHAT -> tell(notice.getChat());
      case EXTENSION -> tell(notice.getExtension());
      case CHAT_VERDICT -> {
        // What the hook has told the player comes before the refusal or the reply.
        sendUnsent();
        Objects.requireNonNull(chat).onVerdict(notice.getChatVerdict());
      }
      case DESPAWN -> {
        sendUnsent();
        connection.dismiss(Reason.KICKED, "the world has taken the character out");
        // Its link may be lost already.
        Objects.requireNonNull(entity).signal(Input.Signal.LEAVE);
      }
      case EVENT, BODY_NOT_SET -> {}
    }
  }

  @Override
  public void onInDoubt(Input input) {
    if (input.hasCommand()) {
      fail(input.getCommand(), "A world manager failed, and the command may not have run");
    } else if (input.hasExtension()) {
      fail(input.getExtension(), "A world manager failed, and the message may not have arrived");
    } else {
      Objects.requireNonNull(chat).onInDoubt(input.getLine());
    }
  }

  @Override
  public void onEnded(Reason reason) {
    entity = null;
    reservation.release();
    if (grace != null) {
      grace.cancel();
    }
    connection.dismiss(
        reason,
        reason == Reason.SUPERSEDED
            ? "the character has logged in somewhere else, or was deleted"
            : "the world lost track of the character");
  }

  @Override
  public String toString() {
    return appearance.getName() + " (OID " + appearance.getOid() + ")";
  }

  private void welcome(Status status) {
    ProxyMetrics metrics = services.metrics;
    metrics.logins.increment();
    metrics.peakUsers.accumulateAndGet(metrics.users.get(), Math::max);
    LoginResponse.Builder greeting = services.config.greetingAt(services.context.clock().nowMs());
    speedLimit = speedLimitOf(Objects.requireNonNull(entity).scriptState());
    if (speedLimit.hasMaxSpeedMPerS() || speedLimit.getMayFly()) {
      greeting.setSpeedLimit(speedLimit);
    }
    audience = entity.scriptState().getAudience();
    if (audience.getRestricted()) {
      greeting.setAudience(audience);
    }
    connection.client.send(
        greeting
            .setSelf(appearance)
            .setMotion(
                status.hasPushEnd() ? status.getPushEnd() : status.getPlacement().getMotion())
            .setCorrection(status.getCorrection())
            .setInstance(status.getPlacement().getInstance())
            .build());
    recipient =
        services.flusher.addRecipient(connection, appearance.getOid(), status.getPlacement());
    Viewer viewer = recipient.viewer;
    attachment =
        services.social.admit(
            connection.client,
            Objects.requireNonNull(entity),
            appearance.getName(),
            blockedAtLogin,
            oids -> viewer.blocked = oids);
    blockedAtLogin = BlockedList.getDefaultInstance();
    login.end(null);
    login = Step.UNTRACED;
    onScriptState();
  }

  /** Before the client is let in, the LoginResponse will carry the outcome. */
  private void correct(Correction correction) {
    if (recipient != null) {
      tell(correction);
      if (correction.getCause().isEmpty()) {
        recipient.viewer.unsettle();
        Objects.requireNonNull(attachment).onTeleported();
      }
    }
  }

  private void tell(MessageLite message) {
    if (connection.client.isOpen()) {
      unsent.add(message);
    }
  }

  private void sendUnsent() {
    if (recipient != null && !unsent.isEmpty()) {
      connection.client.sendAll(unsent);
      unsent.clear();
    }
  }

  /** Passes on a fresh copy, since what is nested too deep could not be read inside a batch. */
  private void pass(Extension message) {
    try {
      if (message.getType().length() > MAX_TYPE_CHARACTERS) {
        throw new IllegalArgumentException(
            "a type has at most " + MAX_TYPE_CHARACTERS + " characters");
      }
      offer(
          Input.newBuilder()
              .setExtension(
                  Extension.newBuilder()
                      .setType(message.getType())
                      .setId(message.getId())
                      .putAllFields(Data.encodeFields(Data.decodeFields(message.getFieldsMap())))));
    } catch (IllegalArgumentException e) {
      services.metrics.refusals.add(Reason.BAD_REQUEST);
      fail(message, String.valueOf(e.getMessage()));
    }
  }

  private void fail(Extension message, String error) {
    connection.client.send(
        Extension.newBuilder()
            .setType(message.getType())
            .setId(message.getId())
            .setError(error)
            .build());
  }

  /** A quick refusal keeps everyone else's moves and answers prompt. */
  private boolean refusesForOverload() {
    boolean overloaded = entity != null && entity.isOwnerOverloaded();
    if (overloaded) {
      services.metrics.refusals.add(Reason.UNAVAILABLE);
    }
    return overloaded;
  }

  private void askCensus(int id) {
    if (entity == null || !entity.isTrusted()) {
      services.metrics.refusals.add(Reason.NOT_TRUSTED);
      CensusRelay.refuse(connection.client, id, "a census is for trusted logins");
    } else if (!services.census.ask(connection.client, id, entity.oid(), entity.placement())) {
      services.metrics.refusals.add(Reason.TOO_FAST);
    }
  }

  private void offer(Input.Builder input) {
    Step step = Step.UNTRACED;
    if (!connection.traceparent().isEmpty()) {
      step =
          services.context.requests().relay("proxy", input.getBodyCase(), connection.traceparent());
      input.setTraceparent(step.traceparent());
    }
    inputs.pass(input);
    step.end(null);
  }

  private void sendToWorld(Input.Builder input) {
    if (entity != null && !entity.offer(input) && connection.client.isOpen()) {
      connection.dismiss(Reason.UNAVAILABLE, "the world has stopped taking input");
    }
  }

  private void fail(Command command, String text) {
    connection.client.send(CommandReply.newBuilder().setId(command.getId()).setText(text).build());
  }

  private static SpeedLimit speedLimitOf(ScriptState scriptState) {
    TopSpeed topSpeed = scriptState.getTopSpeed();
    if (!scriptState.hasTopSpeed()) {
      return SpeedLimit.getDefaultInstance();
    }
    SpeedLimit.Builder limit = SpeedLimit.newBuilder().setMayFly(topSpeed.getMayFly());
    return (topSpeed.hasMPerS() ? limit.setMaxSpeedMPerS(topSpeed.getMPerS()) : limit).build();
  }
}
