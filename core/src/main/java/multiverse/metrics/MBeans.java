package multiverse.metrics;

import java.lang.management.ManagementFactory;
import javax.management.JMException;
import javax.management.ObjectName;

/** Shows figures in JMX, and thereby to Prometheus. */
public final class MBeans {
  static final String DOMAIN = "net.multiverse";

  private MBeans() {}

  /** Registers the bean under one key, such as {@code type=Engine}. */
  public static void register(String key, Object bean) {
    try {
      ManagementFactory.getPlatformMBeanServer()
          .registerMBean(bean, new ObjectName(DOMAIN + ":" + key));
    } catch (JMException e) {
      throw new IllegalStateException("cannot register " + key, e);
    }
  }

  public static void unregister(String key) {
    try {
      ManagementFactory.getPlatformMBeanServer()
          .unregisterMBean(new ObjectName(DOMAIN + ":" + key));
    } catch (JMException e) {
      throw new IllegalStateException("cannot unregister " + key, e);
    }
  }
}
