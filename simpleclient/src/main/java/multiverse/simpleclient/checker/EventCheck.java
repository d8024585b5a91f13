package multiverse.simpleclient.checker;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import multiverse.protocol.Extension;
import multiverse.simpleclient.bot.Bot;
import multiverse.simpleclient.measure.Names;
import multiverse.wire.Data;
import multiverse.wire.PerceptionReader.Seen;
import org.jspecify.annotations.Nullable;

/** Checks the events that one bot gets from other entities, for as long as its link lasts. */
final class EventCheck {
  private static final long PAUSED = Long.MAX_VALUE;

  private record Evidence(ByteString content) {
    @Override
    public String toString() {
      try {
        Extension event = Extension.parseFrom(content);
        return event.getType() + " " + Data.decodeFields(event.getFieldsMap());
      } catch (InvalidProtocolBufferException e) {
        throw new IllegalStateException("the bot itself encoded it", e);
      }
    }
  }

  private final Bot bot;
  private final GroundTruth groundTruth;
  private final Track self;
  private final ViewCheck sight;
  private final Consumer<PendingMismatch> onMismatch;
  private final Map<ObservedBot, EventMatcher> matchers = new HashMap<>(0);
  private long settledSinceMs = PAUSED;

  EventCheck(
      Bot bot,
      GroundTruth groundTruth,
      Track self,
      ViewCheck sight,
      Consumer<PendingMismatch> onMismatch) {
    this.bot = bot;
    this.groundTruth = groundTruth;
    this.self = self;
    this.sight = sight;
    this.onMismatch = onMismatch;
  }

  /** False for an answer, and for a message that is for one client alone. */
  static boolean isEvent(Extension message) {
    return message.getId() == 0 && message.getSubject() != 0 && message.getError().isEmpty();
  }

  /** The view is complete. */
  void resume() {
    settledSinceMs = Math.min(settledSinceMs, bot.loop().nowMs());
  }

  /** The bot is leaving this place. Events that are still on their way need not follow it. */
  void pause() {
    settledSinceMs = PAUSED;
    matchers.clear();
  }

  void onEvent(Extension event) {
    if (event.getSubject() == self.oid) {
      return;
    }
    long nowMs = bot.loop().nowMs();
    Seen seen = sight.view.get(event.getSubject());
    ObservedBot observed = seen == null ? null : sight.observed(seen);
    if (seen == null) {
      onUnseen(event, nowMs);
    } else if (observed != null && settledSinceMs != PAUSED) {
      bot.loop().meter().count(Names.EVENT_CHECKS);
      matcher(observed, nowMs)
          .onHeard(event.toByteString(), seen.appearance().getPropertiesMap(), nowMs);
    }
  }

  /** Call it each second. It judges the events that came before {@code dueMs}. */
  void judge(long dueMs, long nowMs) {
    awaitNewEvents(nowMs);
    matchers.forEach((observed, matcher) -> matcher.judge(dueMs, observed.leftMs));
    matchers.keySet().removeIf(observed -> observed.leftMs < dueMs);
  }

  /** The events from before that time that cannot be judged yet. */
  long countAwaited(long beforeMs, long nowMs) {
    awaitNewEvents(nowMs);
    return matchers.entrySet().stream()
        .mapToLong(each -> each.getValue().countAwaited(beforeMs, each.getKey().leftMs))
        .sum();
  }

  private void awaitNewEvents(long nowMs) {
    if (groundTruth.hasEvents && settledSinceMs != PAUSED) {
      for (ObservedBot observed : sight.observedBots()) {
        if (observed.track.lastEvent().gotMs >= nowMs - EventMatcher.WAIT_MS) {
          matcher(observed, nowMs);
        }
      }
    }
  }

  private EventMatcher matcher(ObservedBot observed, long nowMs) {
    Track track = observed.track;
    return matchers.computeIfAbsent(
        observed,
        unused ->
            new EventMatcher(
                track,
                Math.max(observed.enteredMs, settledSinceMs),
                nowMs,
                (fault, content, timeMs) ->
                    onMismatch.accept(
                        new PendingMismatch(
                            track.oid,
                            track,
                            self,
                            timeMs - BotChecker.WINDOW_MS,
                            timeMs + BotChecker.WINDOW_MS,
                            // The leave may come later than the event came to the bot's own client.
                            () ->
                                fault == Fault.EVENT_LOST
                                        && track.audienceAround(timeMs).mayHide(self, timeMs)
                                    ? null
                                    : fault,
                            new Evidence(content)))));
  }

  /** A bot that knows only part of its view can still tell how far away another bot is. */
  private void onUnseen(Extension event, long nowMs) {
    Track track = groundTruth.tracks.get(event.getSubject());
    long fromMs = nowMs - BotChecker.WINDOW_MS;
    Step source = track == null ? null : track.at(fromMs);
    Step eye = self.at(fromMs);
    double rangeM = bot.welcome().getPerceiverRangeM();
    boolean knowsView = !sight.isPartial();
    AudienceSpan audience = track == null ? null : track.audienceAround(nowMs);
    Supplier<@Nullable Fault> leak =
        () -> {
          if (audience != null && audience.mustHide(self, nowMs)) {
            return Fault.EVENT_HIDDEN;
          }
          Fault asLine =
              source == null
                  ? null
                  : new ChatRange(fromMs, nowMs, source, eye).faultIfHeard(rangeM);
          if (asLine == null) {
            return knowsView ? Fault.EVENT_UNSEEN : null;
          }
          return asLine == Fault.LINE_OUT_OF_RANGE
              ? Fault.EVENT_OUT_OF_RANGE
              : Fault.EVENT_OTHER_INSTANCE;
        };
    if (leak.get() != null) {
      onMismatch.accept(
          new PendingMismatch(
              event.getSubject(),
              track,
              self,
              fromMs,
              nowMs,
              leak,
              new Evidence(event.toByteString())));
    }
  }
}
