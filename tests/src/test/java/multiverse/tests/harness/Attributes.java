package multiverse.tests.harness;

import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.Map;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.openmbean.CompositeData;
import javax.management.openmbean.TabularData;
import multiverse.metrics.MBeans;

/** Reads an object's metrics as an operator does, through JMX. */
public final class Attributes {
  private Attributes() {}

  public static long count(Object bean, String attribute) {
    return ((Number) read(bean, attribute)).longValue();
  }

  public static Map<String, Long> counts(Object bean, String attribute) {
    return toMap(read(bean, attribute));
  }

  public static Map<String, Long> toMap(Object table) {
    Map<String, Long> counts = new HashMap<>();
    for (Object value : ((TabularData) table).values()) {
      CompositeData row = (CompositeData) value;
      counts.put((String) row.get("key"), (Long) row.get("value"));
    }
    return counts;
  }

  private static synchronized Object read(Object bean, String attribute) {
    MBeans.register("type=UnderTest", bean);
    try {
      MBeanServer beans = ManagementFactory.getPlatformMBeanServer();
      ObjectName name = new ObjectName("net.multiverse:type=UnderTest");
      Object value = beans.getAttribute(name, attribute);
      beans.unregisterMBean(name);
      return value;
    } catch (JMException e) {
      throw new AssertionError(e);
    }
  }
}
