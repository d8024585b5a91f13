package multiverse.simpleclient.checker;

import multiverse.protocol.Audience;
import multiverse.wire.Audiences;
import org.jspecify.annotations.Nullable;

/**
 * Who may see a bot from some time on, as the server told its own client. Spans link forward. The
 * bot and its onlookers hear of a change separately, so each question allows a window either way.
 */
final class AudienceSpan {
  private final long oid;

  /** Null before the first login. */
  private final @Nullable Audience audience;

  private final long fromMs;
  private volatile @Nullable AudienceSpan next;

  AudienceSpan(long oid) {
    this(oid, null, Long.MIN_VALUE);
  }

  private AudienceSpan(long oid, @Nullable Audience audience, long fromMs) {
    this.oid = oid;
    this.audience = audience;
    this.fromMs = fromMs;
  }

  /** Call it on the latest span. Returns the one that is the latest then. */
  AudienceSpan followedBy(Audience changed, long nowMs) {
    if (changed.equals(audience)) {
      return this;
    }
    AudienceSpan later = new AudienceSpan(oid, changed, nowMs);
    next = later;
    return later;
  }

  /** This span or a later one: the first that matters for what happens from that time on. */
  AudienceSpan around(long timeMs) {
    AudienceSpan span = this;
    for (AudienceSpan later = next;
        later != null && later.fromMs <= timeMs - BotChecker.WINDOW_MS;
        later = later.next) {
      span = later;
    }
    return span;
  }

  /** True if the bot was hidden from the viewer at some moment from this span until that time. */
  boolean mayHide(Track viewer, long untilMs) {
    return anyUntil(untilMs, viewer, false);
  }

  /** True if it was hidden at every such moment at which it was in the world. */
  boolean mustHide(Track viewer, long untilMs) {
    return mayHide(viewer, untilMs) && !anyUntil(untilMs, viewer, true);
  }

  private boolean anyUntil(long untilMs, Track viewer, boolean admits) {
    for (AudienceSpan span = this;
        span != null && span.fromMs <= untilMs + BotChecker.WINDOW_MS;
        span = span.next) {
      if (span.audience != null && Audiences.admits(span.audience, oid, viewer.oid) == admits) {
        return true;
      }
    }
    return false;
  }
}
