package multiverse.app.process;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import multiverse.app.process.ProcessName.Kind;
import multiverse.cluster.admin.AdminCommandTarget;
import multiverse.cluster.messages.AdminCommand;
import multiverse.cluster.messages.AdminReply;
import multiverse.logging.Logs;
import multiverse.platform.role.Role;
import multiverse.roles.mob.MobMXBean;
import multiverse.roles.proxy.ProxyMXBean;
import multiverse.roles.world.metrics.WorldManagerMXBean;

/** The share of an operator's commands that falls to the process itself. */
record ProcessCommands(ProcessName name, List<Role> roles, Runnable retire)
    implements AdminCommandTarget {
  @Override
  public CompletableFuture<AdminReply> execute(AdminCommand command) {
    AdminReply.Builder done = AdminReply.newBuilder();
    switch (command.getBodyCase()) {
      case STATS -> roles.forEach(role -> putSlowestTick(done, role.mbean()));
      case LOG_LEVEL -> {
        if (command.getLogLevel() >= 0) {
          Logs.setLevel(command.getLogLevel());
        }
        done.setLogLevel(Logs.level());
      }
      case DRAIN -> retire.run();
      default -> {}
    }
    return CompletableFuture.completedFuture(done.build());
  }

  private void putSlowestTick(AdminReply.Builder done, Object bean) {
    if (bean instanceof ProxyMXBean proxy) {
      done.putSlowestTickMsByRole(name.roleName(Kind.PROXY), proxy.getSlowestTickMs());
    } else if (bean instanceof WorldManagerMXBean manager) {
      done.putSlowestTickMsByRole(name.roleName(Kind.WMGR), manager.getSlowestTickMs());
    } else if (bean instanceof MobMXBean mobs) {
      done.putSlowestTickMsByRole(name.roleName(Kind.MOB), mobs.getSlowestTickMs());
    }
  }
}
