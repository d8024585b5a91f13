package multiverse.simpleclient.checker;

import com.google.protobuf.MessageLite;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import multiverse.geometry.Motion;
import multiverse.protocol.Audience;
import multiverse.protocol.BlockedList;
import multiverse.protocol.Chat;
import multiverse.protocol.Correction;
import multiverse.protocol.Datum;
import multiverse.protocol.Extension;
import multiverse.protocol.Outage;
import multiverse.protocol.PropertyChange;
import multiverse.protocol.Reason;
import multiverse.protocol.Refusal;
import multiverse.protocol.SocialEvent;
import multiverse.simpleclient.bot.Bot;
import multiverse.simpleclient.bot.BotListener;
import multiverse.simpleclient.bot.BotState;
import multiverse.simpleclient.measure.Failure;
import multiverse.simpleclient.measure.Names;
import org.jspecify.annotations.Nullable;

/** Writes what one bot does into its character's track, on the bot's thread. */
final class Recorder implements BotListener {
  /** How far from the resume grace's end, by the bot's count, the server's may be. */
  private static final long GRACE_SLACK_MS = 2_000;

  /** A refusal that names no line may be for any of this long a past. */
  private static final long REFUSAL_MS = 3_000;

  private final Bot bot;
  private final GroundTruth groundTruth;
  private @Nullable Track track;
  private Signatures.@Nullable Signer signer;
  private long askedInNanos;
  private boolean resumesLostLink;

  Recorder(Bot bot, GroundTruth groundTruth) {
    this.bot = bot;
    this.groundTruth = groundTruth;
  }

  @Override
  public void onStateChange(BotState previous, BotState next) {
    long nowMs = bot.loop().nowMs();
    if (next == BotState.LOGGING_IN || next == BotState.RESUMING) {
      askedInNanos = System.nanoTime();
    } else if (previous == BotState.RESUMING && resumesLostLink) {
      bot.loop().meter().sample().time(Names.LOST_LINK, System.nanoTime() - askedInNanos);
    }
    if (next == BotState.IN_WORLD) {
      enter(nowMs);
    } else if (previous == BotState.LOGGING_IN) {
      // The server may have let it in all the same.
      Track earlier = groundTruth.lastTrackOf(bot);
      if (earlier != null) {
        earlier.droppedLink.add(askedInMs(nowMs), graceEndMs(nowMs) + GRACE_SLACK_MS);
      }
    } else if (track != null) {
      leave(track, previous, next, nowMs);
    }
  }

  @Override
  public void onMove(Motion motion) {
    add(Step.sent(motion, bot.instance(), bot.loop().nowMs()));
  }

  @Override
  public void onSay(Chat line) {
    if (track != null) {
      groundTruth.hasLines = true;
      track.add(new Track.Line(line.getId(), line.getText(), bot.loop().nowMs()));
    }
  }

  @Override
  public void onMessage(MessageLite message) {
    if (track == null) {
      return;
    }
    if (message instanceof Correction correction) {
      long nowMs = bot.loop().nowMs();
      if (correction.getCause().isEmpty()) {
        track.teleportedMs = nowMs;
      }
      long startMs = bot.motion().startMs();
      if (correction.hasPush()) {
        Motion push = Motion.fromWire(correction.getPush());
        add(Step.placed(push, bot.instance(), push.startMs(), nowMs));
      }
      add(
          Step.placed(
              bot.motion(),
              bot.instance(),
              startMs,
              correction.hasPush() ? Math.max(nowMs, startMs) : nowMs));
    } else if (message instanceof PropertyChange change && change.getOid() == 0) {
      onOwnProperties(track, change);
    } else if (message instanceof Extension event
        && event.getSubject() == track.oid
        && EventCheck.isEvent(event)) {
      if (!groundTruth.hasEvents) {
        groundTruth.hasEvents = true;
      }
      track.addEvent(event.toByteString(), bot.loop().nowMs());
    } else if (message instanceof Audience audience) {
      add(track, audience, bot.loop().nowMs());
    } else if (message instanceof Refusal refusal) {
      onRefusal(track, refusal);
    } else if (message instanceof SocialEvent event && event.hasBlocked()) {
      track.blocked.set(event.getBlocked(), bot.loop().nowMs());
    } else if (message instanceof Outage outage
        && groundTruth.outages.add(outage, bot.loop().nowMs())
        && !groundTruth.expectsOutages) {
      reportUnexpected(Names.UNEXPECTED_OUTAGES, "outage: the server says: " + outage.getText());
    }
  }

  private void onRefusal(Track own, Refusal refusal) {
    Track.Line refused = own.lineWithId(refusal.getChatId());
    if (refused != null) {
      // After UNAVAILABLE the line may have been heard.
      refused.isRefused = refusal.getReason() != Reason.UNAVAILABLE;
      for (Track.Line line = refused; line != null; line = line.next) {
        // A listener may have taken a later line of the same text for this one.
        if (line.text.equals(refused.text)) {
          line.mayBeRefused = true;
        }
      }
    } else if (refusal.getChatId() == 0) {
      Track.Line line = own.lineBefore(bot.loop().nowMs() - REFUSAL_MS).next;
      for (; line != null; line = line.next) {
        line.mayBeRefused = true;
      }
      own.lastLine().mayBeRefused = true;
    }
  }

  private void enter(long nowMs) {
    Track own = groundTruth.trackOf(bot);
    track = own;
    signer = groundTruth.signatures.signer(own);
    resumesLostLink = false;
    own.linkedSinceMs = nowMs;
    own.blocked.set(BlockedList.getDefaultInstance(), nowMs);
    own.droppedLink.close(nowMs);
    own.lostLink.close(nowMs);
    own.add(new Track.Properties(Map.of(), nowMs));
    add(own, bot.welcome().getAudience(), nowMs);
    add(Step.placed(bot.motion(), bot.instance(), askedInMs(nowMs), nowMs));
  }

  private void add(Track own, Audience audience, long nowMs) {
    if (audience.getRestricted()) {
      groundTruth.hasHiding = true;
    }
    own.add(audience, nowMs);
  }

  private void leave(Track own, BotState previous, BotState next, long nowMs) {
    if (previous == BotState.IN_WORLD) {
      own.linkedSinceMs = Long.MAX_VALUE;
      own.add(new Track.Properties(null, nowMs));
    }
    if (next == BotState.LOGGING_OUT) {
      add(Step.leaving(bot.motion(), bot.instance(), nowMs, nowMs, Step.NEVER));
    } else if (previous == BotState.LOGGING_OUT && next == BotState.LOGGED_OUT) {
      add(Step.leaving(bot.motion(), bot.instance(), nowMs, nowMs, nowMs));
    } else if (previous == BotState.IN_WORLD && next == BotState.RESUMING) {
      resumesLostLink = !bot.isTransferring();
      own.lostLink.add(bot.linkDownSinceMs(), UncertainSpans.OPEN);
      add(Step.placed(bot.motion(), bot.instance(), nowMs, nowMs));
      if (resumesLostLink && !groundTruth.expectsOutages) {
        reportUnexpected(
            Names.UNEXPECTED_LOST_LINKS, "outage: a link was lost, and the bot had to resume");
      }
    } else if (previous == BotState.IN_WORLD
        || previous == BotState.RESUMING
        || previous == BotState.LOGGING_OUT) {
      abandon(own, nowMs);
    }
  }

  /** The character stands where it is until the resume grace is over. */
  private void abandon(Track own, long nowMs) {
    long graceEndMs = graceEndMs(nowMs);
    own.lostLink.close(nowMs);
    own.droppedLink.add(resumesLostLink ? nowMs : bot.linkDownSinceMs(), graceEndMs);
    resumesLostLink = false;
    add(
        Step.leaving(
            bot.motion(),
            bot.instance(),
            nowMs,
            bot.state() == BotState.OFFLINE ? graceEndMs - GRACE_SLACK_MS : nowMs,
            graceEndMs + GRACE_SLACK_MS));
  }

  private void onOwnProperties(Track own, PropertyChange change) {
    Map<String, Datum> before = own.properties().values;
    if (before == null) {
      return;
    }
    Map<String, Datum> after = new HashMap<>(before);
    after.keySet().removeAll(change.getValuesMap().keySet());
    change.getPublicNamesList().forEach(name -> after.put(name, change.getValuesOrThrow(name)));
    if (!after.equals(before)) {
      groundTruth.hasProperties = true;
      own.add(new Track.Properties(Map.copyOf(after), bot.loop().nowMs()));
    }
  }

  private void reportUnexpected(String counter, String cause) {
    bot.loop().meter().count(counter);
    bot.loop().meter().sample().fail(new Failure(cause, "", 1, bot.id(), bot.lastEvents()));
  }

  private void add(Step step) {
    if (track != null && signer != null) {
      signer.sign(step);
      track.add(step);
    }
  }

  private long graceEndMs(long nowMs) {
    return nowMs + groundTruth.resumeGraceMs;
  }

  /** The world's clock may not have been known yet when the bot asked. */
  private long askedInMs(long nowMs) {
    return nowMs - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - askedInNanos);
  }
}
