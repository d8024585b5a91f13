package multiverse.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.management.Attribute;
import javax.management.AttributeNotFoundException;
import javax.management.DynamicMBean;
import javax.management.JMX;
import javax.management.MBeanAttributeInfo;
import javax.management.StandardMBean;
import org.junit.jupiter.api.Test;

class AnnotatedBeanTest {
  public interface ShopMXBean {
    long getSaleCount();

    int getCustomers();

    double getTakings();

    boolean isOpen();

    Map<String, Long> getSalesByItem();
  }

  private static class Shop implements ShopMXBean {
    @Metric private final LongAdder saleCount = new LongAdder();
    @Metric private final AtomicInteger customers = new AtomicInteger(3);
    @Metric private volatile double takings = 2.5;
    @Metric private final Supplier<Map<String, Long>> salesByItem = () -> Map.of("tea", 7L);

    @Override
    public long getSaleCount() {
      return saleCount.sum();
    }

    @Override
    public int getCustomers() {
      return customers.get();
    }

    @Override
    public double getTakings() {
      return takings;
    }

    @Metric
    @Override
    public boolean isOpen() {
      return true;
    }

    @Override
    public Map<String, Long> getSalesByItem() {
      return salesByItem.get();
    }
  }

  private final Shop shop = new Shop() {};
  private final AnnotatedBean bean = new AnnotatedBean(shop);

  @Test
  void aClientSeesWhatAnMxBeanWouldShow() throws Exception {
    DynamicMBean standard = new StandardMBean(shop, ShopMXBean.class, true);
    shop.saleCount.add(7);

    assertThat(bean.getMBeanInfo().getAttributes())
        .extracting(AnnotatedBeanTest::describe)
        .hasSize(5)
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(standard.getMBeanInfo().getAttributes())
                .map(AnnotatedBeanTest::describe)
                .toList());
    String[] names = {"SaleCount", "Customers", "Takings", "Open", "SalesByItem", "Unknown"};
    assertThat(bean.getAttributes(names)).hasSize(5).isEqualTo(standard.getAttributes(names));
  }

  @Test
  void anUnknownNameAndAChangeAreRefused() {
    assertThatThrownBy(() -> bean.getAttribute("Unknown"))
        .isInstanceOf(AttributeNotFoundException.class);
    assertThatThrownBy(() -> bean.setAttribute(new Attribute("Customers", 0)))
        .isInstanceOf(AttributeNotFoundException.class);
  }

  private static String describe(MBeanAttributeInfo attribute) {
    return "%s %s %s %s %s"
        .formatted(
            attribute.getName(),
            attribute.getType(),
            attribute.isIs(),
            attribute.isWritable(),
            attribute.getDescriptor().getFieldValue(JMX.OPEN_TYPE_FIELD));
  }
}
