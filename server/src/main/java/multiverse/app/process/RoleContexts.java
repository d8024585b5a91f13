package multiverse.app.process;

import com.google.common.collect.Streams;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import java.security.SecureRandom;
import java.util.List;
import multiverse.app.process.ProcessName.Kind;
import multiverse.edge.transport.NettyLoop;
import multiverse.platform.bus.Broker;
import multiverse.platform.role.Loop;
import multiverse.platform.role.RequestWatch;
import multiverse.platform.role.RoleContext;
import multiverse.platform.role.Trust;
import multiverse.settings.Settings;
import multiverse.store.SqlStore;
import multiverse.time.SyncedClock;

/** Makes the contexts of a process's roles, from the clock, bus and store that they share. */
record RoleContexts(
    ProcessName name,
    Settings settings,
    SyncedClock clock,
    Broker broker,
    SqlStore store,
    RequestWatch requests,
    Trust trust) {
  /** One for each thread of the group. */
  List<RoleContext> onEach(Kind role, EventLoopGroup loops) {
    return Streams.stream(loops).map(loop -> on(role, (EventLoop) loop)).toList();
  }

  RoleContext on(Kind role, EventLoop thread) {
    Loop loop = new NettyLoop(thread);
    return new RoleContext(
        name.roleName(role),
        loop,
        clock,
        new SecureRandom(),
        broker.connect(loop),
        store,
        settings,
        requests,
        trust);
  }
}
