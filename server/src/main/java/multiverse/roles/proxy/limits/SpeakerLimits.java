package multiverse.roles.proxy.limits;

import multiverse.game.chat.ChatRecord;
import multiverse.game.chat.Mute;
import multiverse.platform.role.RoleContext;
import multiverse.platform.text.OneLine;
import multiverse.protocol.Reason;
import multiverse.protocol.Refusal;
import org.jspecify.annotations.Nullable;

/** Decides whether one player may say a line: by its form, by a mute, and by the rate. */
public final class SpeakerLimits {
  /**
   * A speaker who is this far ahead of the steady rate, and of what was last stored, is stored
   * again. So ordinary chat writes nothing, and another proxy overlooks at most ten lines.
   */
  private static final long STORED_STEP_MS = 1000;

  private final RoleContext context;
  private final ProxyLimits limits;
  private final long oid;
  private long storedNearbyMs;
  private long storedSocialMs;

  public SpeakerLimits(RoleContext context, ProxyLimits limits, long oid, ChatRecord stored) {
    this.context = context;
    this.limits = limits;
    this.oid = oid;
    long nowMs = context.clock().nowMs();
    limits.nearbyChatRate.restore(oid, stored.nearbyEarnedMs(), nowMs);
    limits.socialChatRate.restore(oid, stored.socialEarnedMs(), nowMs);
  }

  /** Counts the line and returns null, or says why it is refused. */
  public @Nullable Refusal objection(String text, boolean nearby, Mute mute) {
    long nowMs = context.clock().nowMs();
    if (OneLine.isTooLong(text) || (!nearby && text.isBlank())) {
      return refusal(
          Reason.BAD_REQUEST,
          "A line of chat has "
              + (nearby ? "at most " : "1 to ")
              + OneLine.MAX_CHARACTERS
              + " characters");
    }
    if (!OneLine.is(text)) {
      return refusal(Reason.BAD_REQUEST, "A " + OneLine.RULE);
    }
    if (mute.holdsAt(nowMs)) {
      return refusal(Reason.MUTED, "You are muted " + mute.describeAt(nowMs));
    }
    if (!(nearby ? limits.nearbyChatRate : limits.socialChatRate).tryLine(oid, nowMs)) {
      return refusal(
          Reason.TOO_FAST, "At most " + ChatRate.LINES_PER_S + " lines of chat a second");
    }
    storeIfAhead(nowMs);
    return null;
  }

  private void storeIfAhead(long nowMs) {
    long nearbyMs = limits.nearbyChatRate.earnedMs(oid, nowMs);
    long socialMs = limits.socialChatRate.earnedMs(oid, nowMs);
    if (nearbyMs - Math.max(nowMs, storedNearbyMs) >= STORED_STEP_MS
        || socialMs - Math.max(nowMs, storedSocialMs) >= STORED_STEP_MS) {
      storedNearbyMs = nearbyMs;
      storedSocialMs = socialMs;
      // It is not repeated, since it is out of date within seconds.
      context.inStore(
          "store chat rate",
          db -> ChatRecord.storeEarned(db, oid, nearbyMs, socialMs),
          changed -> {},
          failure -> {});
    }
  }

  private static Refusal refusal(Reason reason, String text) {
    return Refusal.newBuilder().setReason(reason).setText(text).build();
  }
}
