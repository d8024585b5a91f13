package multiverse.process;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import multiverse.logging.Logs;
import multiverse.messages.Obedience;
import multiverse.messages.Order;
import multiverse.mob.MobMXBean;
import multiverse.orders.OrderTaker;
import multiverse.process.ProcessName.Kind;
import multiverse.proxy.ProxyMXBean;
import multiverse.runtime.Role;
import multiverse.world.WorldManagerMXBean;

/** The share of an operator's orders that falls to the process itself. */
record ProcessOrders(ProcessName name, List<Role> roles, Runnable retire) implements OrderTaker {
  @Override
  public CompletableFuture<Obedience> obey(Order order) {
    Obedience.Builder done = Obedience.newBuilder();
    switch (order.getBodyCase()) {
      case STATS -> roles.forEach(role -> putSlowestTick(done, role.mbean()));
      case LOG_LEVEL -> {
        if (order.getLogLevel() >= 0) {
          Logs.setLevel(order.getLogLevel());
        }
        done.setLogLevel(Logs.level());
      }
      case DRAIN -> retire.run();
      default -> {}
    }
    return CompletableFuture.completedFuture(done.build());
  }

  private void putSlowestTick(Obedience.Builder done, Object bean) {
    if (bean instanceof ProxyMXBean proxy) {
      done.putSlowestTickMsByRole(name.roleName(Kind.PROXY), proxy.getSlowestTickMs());
    } else if (bean instanceof WorldManagerMXBean manager) {
      done.putSlowestTickMsByRole(name.roleName(Kind.WMGR), manager.getSlowestTickMs());
    } else if (bean instanceof MobMXBean mobs) {
      done.putSlowestTickMsByRole(name.roleName(Kind.MOB), mobs.getSlowestTickMs());
    }
  }
}
