package multiverse.tests.harness;

import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import java.io.IOException;
import java.util.Map;
import java.util.stream.Collectors;
import javax.management.Attribute;
import javax.management.JMException;
import javax.management.MBeanServerConnection;
import javax.management.ObjectName;
import javax.management.openmbean.CompositeData;
import javax.management.openmbean.TabularData;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;

/**
 * A process's MBeans, reached by its pid as JConsole does. A bean is named as in "plugin=Proxy".
 */
public final class Beans implements AutoCloseable {
  private final JMXConnector connector;
  private final MBeanServerConnection server;

  @SuppressWarnings("BanJNDI") // The address is that of a process which the test started.
  public Beans(long pid) {
    try {
      VirtualMachine machine = VirtualMachine.attach(String.valueOf(pid));
      connector =
          JMXConnectorFactory.connect(new JMXServiceURL(machine.startLocalManagementAgent()));
      machine.detach();
      server = connector.getMBeanServerConnection();
    } catch (IOException | AttachNotSupportedException e) {
      throw new AssertionError("cannot attach to " + pid, e);
    }
  }

  public MBeanServerConnection server() {
    return server;
  }

  public Object get(String bean, String attribute) {
    try {
      return server.getAttribute(name(bean), attribute);
    } catch (IOException | JMException e) {
      throw new AssertionError("cannot read " + attribute + " of " + bean, e);
    }
  }

  public long count(String bean, String attribute) {
    return ((Number) get(bean, attribute)).longValue();
  }

  /** An attribute that is a map of numbers. */
  public Map<String, Long> counts(String bean, String attribute) {
    return ((TabularData) get(bean, attribute))
        .values().stream()
            .map(CompositeData.class::cast)
            .collect(
                Collectors.toMap(
                    row -> (String) row.get("key"),
                    row -> ((Number) row.get("value")).longValue()));
  }

  public void set(String bean, String attribute, Object value) throws IOException, JMException {
    server.setAttribute(name(bean), new Attribute(attribute, value));
  }

  @Override
  public void close() {
    try {
      connector.close();
    } catch (IOException e) {
      // The test has ended the process.
    }
  }

  private static ObjectName name(String bean) throws JMException {
    return new ObjectName(bean.contains(":") ? bean : "net.multiverse:" + bean);
  }
}
