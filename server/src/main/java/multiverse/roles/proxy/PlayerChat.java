package multiverse.roles.proxy;

import java.util.ArrayDeque;
import java.util.function.Consumer;
import multiverse.cluster.messages.ChatLine;
import multiverse.cluster.messages.ChatVerdict;
import multiverse.cluster.messages.Input;
import multiverse.cluster.ownership.ControlledEntity;
import multiverse.game.characters.SessionTable;
import multiverse.game.chat.Mute;
import multiverse.platform.role.Loop;
import multiverse.protocol.Chat;
import multiverse.protocol.Reason;
import multiverse.protocol.Refusal;
import multiverse.protocol.SocialRequest;
import multiverse.roles.proxy.limits.SpeakerLimits;
import multiverse.roles.proxy.relay.SocialRelay;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a player says passes here, on whichever channel. If the world has an on_chat
 * hook, a line for a social role goes to the player's world manager first. The player's later
 * social requests wait behind it, or it could be heard in the next room that the player joins.
 */
final class PlayerChat {
  /** Longer than a failover takes. */
  private static final long VERDICT_TIMEOUT_MS = 10_000;

  private static final int SERVER_CHANNEL = 2;

  /** A social request that may not go on yet. */
  private static final class Held {
    final SocialRelay.Attachment attachment;
    final int id;
    final String traceparent;
    SocialRequest request;

    /** Set while it waits for the hook, and not merely for its turn. */
    Loop.@Nullable Timer timeout;

    Held(SocialRelay.Attachment attachment, int id, SocialRequest request, String traceparent) {
      this.attachment = attachment;
      this.id = id;
      this.request = request;
      this.traceparent = traceparent;
    }
  }

  private final Player.Services services;
  private final Connection connection;
  private final ControlledEntity entity;
  private final long accountId;
  private final SpeakerLimits limits;
  private final Consumer<Input.Builder> toWorld;
  private final ArrayDeque<Held> held = new ArrayDeque<>(0);
  private Mute knownMute;
  private int lastHeldId;

  PlayerChat(
      Player.Services services,
      Connection connection,
      ControlledEntity entity,
      SessionTable.Redeemed redeemed,
      Consumer<Input.Builder> toWorld) {
    this.services = services;
    this.connection = connection;
    this.entity = entity;
    this.toWorld = toWorld;
    accountId = redeemed.accountId();
    limits =
        new SpeakerLimits(services.context(), services.limits(), entity.oid(), redeemed.chat());
    knownMute = services.mutes().of(accountId);
    entity.muteUntil(knownMute.untilMs());
  }

  void say(Chat chat) {
    Refusal refusal = limits.objection(chat.getText(), true, services.mutes().of(accountId));
    if (refusal != null) {
      refuse(chat.getId(), refusal);
    } else if (hasHook()) {
      sendToHook(ChatLine.newBuilder().setId(chat.getId()).setText(chat.getText()));
    } else {
      toWorld.accept(Input.newBuilder().setSay(chat.getText()));
    }
  }

  void ask(SocialRelay.Attachment attachment, SocialRequest request) {
    ChatLine.Builder line = lineIn(request);
    Refusal refusal =
        line == null
            ? null
            : limits.objection(line.getText(), false, services.mutes().of(accountId));
    boolean needsHook = line != null && hasHook();
    if (refusal != null) {
      attachment.refuse(request, refusal.getReason(), refusal.getText());
    } else if (held.isEmpty() && !needsHook) {
      attachment.ask(request, connection.traceparent());
    } else if (held.size() == SocialRelay.MAX_OPEN_CALLS) {
      attachment.refuse(request, Reason.TOO_FAST, held.size() + " requests await answers already");
    } else {
      Held waiting = new Held(attachment, ++lastHeldId, request, connection.traceparent());
      held.add(waiting);
      if (line != null && needsHook) {
        ChatVerdict late =
            unavailable(
                line.setId(waiting.id).build(), "The world's script did not answer in time");
        waiting.timeout =
            services.context().loop().schedule(VERDICT_TIMEOUT_MS, () -> onVerdict(late));
        sendToHook(line);
      }
    }
  }

  void onVerdict(ChatVerdict verdict) {
    if (verdict.getChannel() == ChatLine.Channel.SAY) {
      if (verdict.hasRefusal()) {
        refuse(verdict.getId(), verdict.getRefusal());
      }
      return;
    }
    Held waiting = held.stream().filter(each -> each.id == verdict.getId()).findAny().orElse(null);
    if (waiting == null || waiting.timeout == null) {
      return;
    }
    waiting.timeout.cancel();
    waiting.timeout = null;
    if (verdict.hasRefusal()) {
      held.remove(waiting);
      waiting.attachment.refuse(
          waiting.request, verdict.getRefusal().getReason(), verdict.getRefusal().getText());
    } else if (verdict.hasChangedText()) {
      waiting.request = withText(waiting.request, verdict.getChangedText());
    }
    while (!held.isEmpty() && held.element().timeout == null) {
      Held next = held.remove();
      next.attachment.ask(next.request, next.traceparent);
    }
  }

  /** Its world manager was lost. The line is not sent again, since its hook may have run. */
  void onInDoubt(ChatLine line) {
    onVerdict(unavailable(line, "A world manager failed, and a line of chat may be lost"));
  }

  /** Some account has been muted or unmuted. */
  void onMutesChange() {
    Mute mute = services.mutes().of(accountId);
    long nowMs = services.context().clock().nowMs();
    if (mute.equals(knownMute) || !(mute.holdsAt(nowMs) || knownMute.holdsAt(nowMs))) {
      return;
    }
    knownMute = mute;
    entity.muteUntil(mute.untilMs());
    connection.tellIfAdmitted(
        Chat.newBuilder()
            .setChannel(SERVER_CHANNEL)
            .setText(
                mute.holdsAt(nowMs)
                    ? "You are muted " + mute.describeAt(nowMs)
                    : "You are no longer muted")
            .build());
  }

  /** The link has ended, so nobody waits for an answer. */
  void close() {
    for (Held waiting : held) {
      if (waiting.timeout != null) {
        waiting.timeout.cancel();
      }
    }
    held.clear();
  }

  private boolean hasHook() {
    return entity.scriptState().getHasChatHook();
  }

  private void sendToHook(ChatLine.Builder line) {
    toWorld.accept(Input.newBuilder().setLine(line));
  }

  private void refuse(int chatId, Refusal refusal) {
    services.metrics().refusals.add(refusal.getReason());
    connection.client.send(refusal.toBuilder().setChatId(chatId).build());
  }

  private static ChatVerdict unavailable(ChatLine line, String text) {
    return ChatVerdict.newBuilder()
        .setChannel(line.getChannel())
        .setId(line.getId())
        .setRefusal(Refusal.newBuilder().setReason(Reason.UNAVAILABLE).setText(text))
        .build();
  }

  private static ChatLine.@Nullable Builder lineIn(SocialRequest request) {
    return switch (request.getBodyCase()) {
      case ROOM_SAY -> line(ChatLine.Channel.ROOM, request.getRoomSay());
      case WHISPER -> line(ChatLine.Channel.WHISPER, request.getWhisper().getText());
      case PARTY_SAY -> line(ChatLine.Channel.PARTY, request.getPartySay());
      default -> null;
    };
  }

  private static ChatLine.Builder line(ChatLine.Channel channel, String text) {
    return ChatLine.newBuilder().setChannel(channel).setText(text);
  }

  private static SocialRequest withText(SocialRequest request, String text) {
    SocialRequest.Builder changed = request.toBuilder();
    switch (request.getBodyCase()) {
      case ROOM_SAY -> changed.setRoomSay(text);
      case WHISPER -> changed.getWhisperBuilder().setText(text);
      case PARTY_SAY -> changed.setPartySay(text);
      default -> throw new IllegalArgumentException(request.getBodyCase() + " is no line of chat");
    }
    return changed.build();
  }
}
