package multiverse.metrics;

import java.lang.management.ManagementFactory;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;

/** Shows figures in JMX, and thereby to Prometheus. */
public final class MBeans {
  static final String DOMAIN = "net.multiverse";

  private MBeans() {}

  /**
   * Registers the bean under one key, such as {@code type=Engine}, in place of an earlier run's. It
   * either has {@link Metric}s, or implements an MXBean interface.
   */
  public static void register(String key, Object bean) {
    try {
      MBeanServer beans = ManagementFactory.getPlatformMBeanServer();
      ObjectName name = new ObjectName(DOMAIN + ":" + key);
      if (beans.isRegistered(name)) {
        beans.unregisterMBean(name);
      }
      AnnotatedBean metrics = new AnnotatedBean(bean);
      beans.registerMBean(metrics.isEmpty() ? bean : metrics, name);
    } catch (JMException e) {
      throw new IllegalStateException("cannot register " + key, e);
    }
  }
}
