package multiverse.metrics;

import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import io.prometheus.metrics.model.snapshots.PrometheusNaming;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import javax.management.JMException;
import javax.management.JMX;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.openmbean.CompositeData;
import javax.management.openmbean.OpenType;
import javax.management.openmbean.SimpleType;
import javax.management.openmbean.TabularData;
import javax.management.openmbean.TabularType;
import org.apache.commons.lang3.StringUtils;

/**
 * Turns the MXBeans' attributes into metrics. A long is a counter; an int, a double or a boolean is
 * a gauge. A map such as {@code BytesSentByType} has a series for each key, under the label {@code
 * type}.
 */
final class BeanCollector implements MultiCollector {
  private final MBeanServer beans = ManagementFactory.getPlatformMBeanServer();
  private final Labels common;

  BeanCollector(Labels common) {
    this.common = common;
  }

  @Override
  public MetricSnapshots collect() {
    MetricSnapshots.Builder metrics = MetricSnapshots.builder();
    try {
      for (ObjectName bean : beans.queryNames(new ObjectName(MBeans.DOMAIN + ":*"), null)) {
        for (MBeanAttributeInfo attribute : beans.getMBeanInfo(bean).getAttributes()) {
          add(metrics, bean, attribute);
        }
      }
    } catch (JMException e) {
      throw new IllegalStateException("cannot read the MBeans", e);
    }
    return metrics.build();
  }

  private void add(MetricSnapshots.Builder metrics, ObjectName bean, MBeanAttributeInfo attribute)
      throws JMException {
    String words = snakeCase(attribute.getName());
    Object value = beans.getAttribute(bean, attribute.getName());
    OpenType<?> type = (OpenType<?>) attribute.getDescriptor().getFieldValue(JMX.OPEN_TYPE_FIELD);
    Map<Labels, Object> series = new HashMap<>();
    if (value instanceof TabularData table) {
      type = ((TabularType) type).getRowType().getType("value");
      String label = words.contains("_by_") ? StringUtils.substringAfterLast(words, "_by_") : "key";
      for (Object row : table.values()) {
        CompositeData entry = (CompositeData) row;
        series.put(common.add(label, String.valueOf(entry.get("key"))), entry.get("value"));
      }
    } else {
      series.put(common, value);
    }
    String name =
        PrometheusNaming.sanitizeMetricName(
            "multiverse_"
                + snakeCase(bean.getKeyPropertyListString().replaceFirst(".*=", ""))
                + "_"
                + words);
    String help = attribute.getName() + " of " + bean;
    if (type.equals(SimpleType.LONG)) {

      metrics.metricSnapshot(counter(name, help, series));
    } else if (type.equals(SimpleType.INTEGER)
        || type.equals(SimpleType.DOUBLE)
        || type.equals(SimpleType.BOOLEAN)) {
      metrics.metricSnapshot(gauge(name, help, series));
    }
  }

  private static MetricSnapshot counter(String name, String help, Map<Labels, Object> series) {
    CounterSnapshot.Builder counter = CounterSnapshot.builder().name(name).help(help);
    series.forEach(
        (labels, value) ->
            counter.dataPoint(
                CounterDataPointSnapshot.builder().labels(labels).value(number(value)).build()));
    return counter.build();
  }

  private static MetricSnapshot gauge(String name, String help, Map<Labels, Object> series) {
    GaugeSnapshot.Builder gauge = GaugeSnapshot.builder().name(name).help(help);
    series.forEach(
        (labels, value) ->
            gauge.dataPoint(
                GaugeDataPointSnapshot.builder().labels(labels).value(number(value)).build()));
    return gauge.build();
  }

  private static double number(Object value) {
    if (value instanceof Boolean flag) {
      return flag ? 1 : 0;
    }
    return ((Number) value).doubleValue();
  }

  private static String snakeCase(String camelCase) {
    return camelCase.replaceAll("(?<=[a-z0-9])(?=[A-Z])", "_").toLowerCase(Locale.ROOT);
  }
}
