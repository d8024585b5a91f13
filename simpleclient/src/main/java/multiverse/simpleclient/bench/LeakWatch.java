package multiverse.simpleclient.bench;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.sun.management.UnixOperatingSystemMXBean;
import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import java.io.IOException;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ClassLoadingMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.lang.management.ThreadMXBean;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import javax.management.MBeanServerConnection;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;
import multiverse.simpleclient.cli.Setup;
import multiverse.simpleclient.measure.Sample;
import multiverse.simpleclient.report.verdict.Summary;
import multiverse.simpleclient.runner.Phase;
import multiverse.simpleclient.runner.RunListener;

/**
 * Reads what must stay flat in a long run, from the world's JVMs and this one. Each reading forces
 * a collection, whose pause shows in the run's highest delays.
 */
final class LeakWatch implements Setup.Part, RunListener, AutoCloseable {
  private static final int READINGS = 20;
  private static final double MIB = 1024 * 1024;

  private final Map<String, MBeanServerConnection> machines = new TreeMap<>();
  private final List<JMXConnector> connectors = new ArrayList<>();
  private final JsonArray readings = new JsonArray();
  private final double intervalS;
  private double seconds;
  private double nextSeconds;

  @SuppressWarnings("BanJNDI") // The address comes from a process that this one started.
  LeakWatch(Map<String, ProcessHandle> processes, long durationMs) throws IOException {
    intervalS = durationMs / 1000.0 / READINGS;
    machines.put("bots", ManagementFactory.getPlatformMBeanServer());
    for (Map.Entry<String, ProcessHandle> process : processes.entrySet()) {
      if (process.getValue().info().command().orElse("").endsWith("java")) {
        JMXConnector connector = JMXConnectorFactory.connect(managementAddress(process.getValue()));
        connectors.add(connector);
        machines.put(process.getKey(), connector.getMBeanServerConnection());
      }
    }
  }

  @Override
  public void addTo(Setup setup) {
    setup.listeners.add(this);
    setup.summarisers.add((outcome, summary) -> summary.json().add("readings", readings));
  }

  @Override
  public void onSample(Phase phase, Sample sample) {
    seconds += phase == Phase.MEASURE ? sample.seconds() : 0;
    if (phase == Phase.MEASURE && seconds >= nextSeconds) {
      nextSeconds += intervalS;
      machines.forEach(this::read);
    }
  }

  @Override
  public void close() throws IOException {
    for (JMXConnector connector : connectors) {
      connector.close();
    }
  }

  private void read(String process, MBeanServerConnection machine) {
    JsonObject reading = new JsonObject();
    reading.addProperty("process", process);
    Summary.put(reading, "seconds", Math.round(seconds));
    try {
      MemoryMXBean memory = ManagementFactory.getPlatformMXBean(machine, MemoryMXBean.class);
      memory.gc();
      Summary.put(
          reading,
          "heap_after_collection_mb",
          (double) memory.getHeapMemoryUsage().getUsed() / MIB);
      Summary.put(
          reading,
          "direct_mb",
          ManagementFactory.getPlatformMXBeans(machine, BufferPoolMXBean.class).stream()
                  .mapToDouble(BufferPoolMXBean::getMemoryUsed)
                  .sum()
              / MIB);
      Summary.put(
          reading,
          "threads",
          ManagementFactory.getPlatformMXBean(machine, ThreadMXBean.class).getThreadCount());
      Summary.put(
          reading,
          "classes",
          ManagementFactory.getPlatformMXBean(machine, ClassLoadingMXBean.class)
              .getLoadedClassCount());
      Summary.put(
          reading,
          "descriptors",
          ManagementFactory.getPlatformMXBean(machine, UnixOperatingSystemMXBean.class)
              .getOpenFileDescriptorCount());
    } catch (IOException | UndeclaredThrowableException e) {
      reading.addProperty("error", e.toString());
    }
    readings.add(reading);
    System.out.println("\r" + reading);
  }

  private static JMXServiceURL managementAddress(ProcessHandle process) throws IOException {
    try {
      VirtualMachine machine = VirtualMachine.attach(String.valueOf(process.pid()));
      JMXServiceURL address = new JMXServiceURL(machine.startLocalManagementAgent());
      machine.detach();
      return address;
    } catch (AttachNotSupportedException e) {
      throw new IOException("cannot attach to pid " + process.pid() + ": " + e.getMessage(), e);
    }
  }
}
