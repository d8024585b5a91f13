package multiverse.roles.social.dispatch;

import multiverse.settings.Setting;

/** The keys that the social role reads. */
public final class SocialSettings {
  public static final Setting<Integer> ROOM_SIZE =
      Setting.integer("multiverse.room_size", 2000, 2, 10_000);
  public static final Setting<Integer> PARTY_SIZE =
      Setting.integer("multiverse.party_size", 8, 2, 200);
  public static final Setting<Long> INVITATION_LIFETIME_MS =
      Setting.secondsAsMs("multiverse.invitation_lifetime", 60, 1, 86_400);

  private SocialSettings() {}
}
