package multiverse.roles.world.hooks;

import com.google.common.collect.ImmutableMap;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import multiverse.cluster.messages.CallOutcome;
import multiverse.cluster.messages.ChatLine;
import multiverse.cluster.messages.ChatVerdict;
import multiverse.cluster.messages.Notice;
import multiverse.game.hooks.Trigger;
import multiverse.game.instances.WorldTemplates;
import multiverse.platform.text.OneLine;
import multiverse.protocol.Chat;
import multiverse.protocol.Reason;
import multiverse.protocol.Refusal;
import multiverse.roles.world.entities.Entity;
import multiverse.roles.world.entities.EntityRegistry;
import multiverse.wire.Data;
import org.jspecify.annotations.Nullable;

/**
 * Shows players' lines to the script's on_chat hook. A line goes on only if the hook ends well, and
 * only after the speaker's earlier lines, whose hooks may wait longer.
 */
public final class ChatHooks {
  private static final class OpenLine {
    final Entity speaker;
    final ChatLine line;

    /** Null for a line that the proxy passes on. */
    final @Nullable Consumer<Chat.Builder> publisher;

    @Nullable CallOutcome outcome;

    OpenLine(Entity speaker, ChatLine line, @Nullable Consumer<Chat.Builder> publisher) {
      this.speaker = speaker;
      this.line = line;
      this.publisher = publisher;
    }
  }

  private final WorldTemplates templates;
  private final EntityRegistry registry;
  private final HookRunner runner;

  /** The first of each has a run that is unfinished, so its speaker is not handed off. */
  private final Map<Long, ArrayDeque<OpenLine>> openByOid = new HashMap<>();

  ChatHooks(WorldTemplates templates, EntityRegistry registry, HookRunner runner) {
    this.templates = templates;
    this.registry = registry;
    this.runner = runner;
  }

  /** A mob's line, or that of a player whose proxy knew of no hook. */
  public void onSay(Entity speaker, String text) {
    if ((speaker.isPlayer() && hasHook())
        || (!openByOid.isEmpty() && openByOid.containsKey(speaker.oid()))) {
      onLine(speaker, ChatLine.newBuilder().setText(text).build());
    } else {
      registry.prepareToSay(speaker).accept(Chat.newBuilder().setText(text));
    }
  }

  public void onLine(Entity player, ChatLine line) {
    OpenLine open =
        new OpenLine(
            player,
            line,
            line.getChannel() == ChatLine.Channel.SAY ? registry.prepareToSay(player) : null);
    openByOid.computeIfAbsent(player.oid(), unused -> new ArrayDeque<>(1)).add(open);
    if (hasHook()) {
      runner.ask(
          player,
          Trigger.CHAT,
          ImmutableMap.of(
              "channel", Data.encode(line.getChannel().name().toLowerCase(Locale.ROOT)),
              "text", Data.encode(line.getText())),
          0,
          outcome -> onOutcome(open, outcome));
    } else {
      onOutcome(open, CallOutcome.getDefaultInstance());
    }
  }

  /** Lets a player's proxy know whether the script has the hook. */
  void announce(Entity entity) {
    boolean hooked = entity.isPlayer() && hasHook();
    if (hooked != entity.script.state().getHasChatHook()) {
      registry.amend(entity, entity.script.state().toBuilder().setHasChatHook(hooked).build());
    }
  }

  void onGone(Entity entity) {
    openByOid.remove(entity.oid());
  }

  private boolean hasHook() {
    return !templates.world().rules().on(Trigger.CHAT).isEmpty();
  }

  private void onOutcome(OpenLine open, CallOutcome outcome) {
    open.outcome = outcome;
    ArrayDeque<OpenLine> lines = openByOid.get(open.speaker.oid());
    while (lines != null && !lines.isEmpty()) {
      OpenLine first = lines.element();
      if (first.outcome == null) {
        return;
      }
      lines.remove();
      conclude(first, verdictOn(first.line, first.outcome));
    }
    openByOid.remove(open.speaker.oid());
  }

  private void conclude(OpenLine open, ChatVerdict.Builder verdict) {
    Consumer<Chat.Builder> publisher = open.publisher;
    // A resumed session puts a new object in the old one's place.
    Entity speaker = registry.get(open.speaker.oid());
    if (publisher != null && speaker != null && !verdict.hasRefusal()) {
      Chat.Builder chat = Chat.newBuilder().setText(open.line.getText());
      if (verdict.hasChangedText()) {
        chat.setText(verdict.getChangedText()).setChanged(true).setId(open.line.getId());
        verdict.clearChangedText();
      }
      registry.whenConfirmed(speaker, () -> publisher.accept(chat));
    }
    registry.answer(open.speaker, Notice.newBuilder().setChatVerdict(verdict));
  }

  private static ChatVerdict.Builder verdictOn(ChatLine line, CallOutcome outcome) {
    ChatVerdict.Builder verdict =
        ChatVerdict.newBuilder().setChannel(line.getChannel()).setId(line.getId());
    if (outcome.hasRefusal()) {
      return verdict.setRefusal(
          refusal(
              outcome.getDeclined() ? Reason.DECLINED : Reason.UNAVAILABLE, outcome.getRefusal()));
    }
    String text = OneLine.of(outcome.getAnswer().getText());
    if (!outcome.getAnswer().hasText() || text.equals(line.getText())) {
      return verdict;
    }
    if (text.isBlank()) {
      return verdict.setRefusal(refusal(Reason.DECLINED, ""));
    }
    return OneLine.isTooLong(text)
        ? verdict.setRefusal(refusal(Reason.DECLINED, "That line is too long"))
        : verdict.setChangedText(text);
  }

  /** A social reply without a text would mean success. */
  private static Refusal.Builder refusal(Reason reason, String text) {
    return Refusal.newBuilder()
        .setReason(reason)
        .setText(text.isBlank() ? "That line was not sent" : text);
  }
}
