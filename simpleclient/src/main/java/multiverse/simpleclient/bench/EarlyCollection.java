package multiverse.simpleclient.bench;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import multiverse.simpleclient.runner.Phase;
import multiverse.simpleclient.runner.RunListener;

/**
 * Keeps the bots' own garbage collections out of a measurement of the usual length. In a large run,
 * a cycle of ZGC takes a core from the server for a while, and would otherwise fall into some
 * measurements and not others.
 */
final class EarlyCollection implements RunListener {
  private final boolean usesZgc =
      ManagementFactory.getGarbageCollectorMXBeans().stream()
          .anyMatch(collector -> collector.getName().startsWith("ZGC"));

  /**
   * ZGC makes three trial cycles as the heap first fills. bench.sh starts it with a low soft limit,
   * so that they are over by now.
   */
  EarlyCollection() {
    if (usesZgc) {
      HotSpotDiagnosticMXBean jvm =
          ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
      jvm.setVMOption("SoftMaxHeapSize", jvm.getVMOption("InitialHeapSize").getValue());
    }
  }

  @Override
  public void onPhase(Phase next) {
    // Another collector would stop the bots for it.
    if (next == Phase.WARM_UP && usesZgc) {
      Thread asker = new Thread(System::gc, "early-collection");
      asker.setDaemon(true);
      asker.start();
    }
  }
}
