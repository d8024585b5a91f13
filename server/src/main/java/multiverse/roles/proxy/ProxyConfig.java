package multiverse.roles.proxy;

import multiverse.platform.role.RoleContext;
import multiverse.platform.role.RoleSettings;
import multiverse.protocol.LoginResponse;
import multiverse.settings.Settings;
import multiverse.wire.Frames;

/** The settings that a shard needs, read once. */
record ProxyConfig(
    int messagesPerS, long handshakeTimeoutMs, long graceMs, LoginResponse greeting) {

  static ProxyConfig of(RoleContext context) {
    Settings settings = context.settings();
    LoginResponse greeting =
        LoginResponse.newBuilder()
            .setOk(true)
            .setProtocolVersion(Frames.PROTOCOL_VERSION)
            .setPerceiverRangeM(settings.get(RoleSettings.PERCEIVER_RANGE_M))
            .setMaxSpeedMPerS(settings.get(RoleSettings.MAX_SPEED_M_PER_S))
            .setHeartbeatMs(settings.get(RoleSettings.HEARTBEAT_MS).intValue())
            .setResumeGraceMs(settings.get(RoleSettings.RESUME_GRACE_MS).intValue())
            .setProxyName(context.name())
            .setWorldName(settings.get(RoleSettings.WORLD_NAME))
            .build();
    return new ProxyConfig(
        settings.get(RoleSettings.MAX_MESSAGES_PER_S),
        settings.get(RoleSettings.HANDSHAKE_TIMEOUT_MS),
        greeting.getResumeGraceMs(),
        greeting);
  }

  LoginResponse.Builder greetingAt(long nowMs) {
    return greeting.toBuilder().setWorldTimeMs(nowMs);
  }
}
