package multiverse.simpleclient.bench;

import java.lang.management.ManagementFactory;
import multiverse.simpleclient.runner.Phase;
import multiverse.simpleclient.runner.RunListener;

/**
 * Has the bots collect their own garbage during the warm-up. In a large run, a cycle of ZGC takes a
 * core from the server for seconds, and would otherwise fall into some measurements and not others.
 */
final class EarlyCollection implements RunListener {
  @Override
  public void onPhase(Phase next) {
    // Another collector would stop the bots for it.
    if (next == Phase.WARM_UP
        && ManagementFactory.getGarbageCollectorMXBeans().stream()
            .anyMatch(collector -> collector.getName().startsWith("ZGC"))) {
      Thread asker = new Thread(System::gc, "early-collection");
      asker.setDaemon(true);
      asker.start();
    }
  }
}
