package multiverse.metrics;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.management.Attribute;
import javax.management.AttributeList;
import javax.management.AttributeNotFoundException;
import javax.management.DynamicMBean;
import javax.management.ImmutableDescriptor;
import javax.management.JMX;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanInfo;
import javax.management.ReflectionException;
import javax.management.openmbean.CompositeDataSupport;
import javax.management.openmbean.CompositeType;
import javax.management.openmbean.OpenDataException;
import javax.management.openmbean.OpenType;
import javax.management.openmbean.SimpleType;
import javax.management.openmbean.TabularData;
import javax.management.openmbean.TabularDataSupport;
import javax.management.openmbean.TabularType;
import org.apache.commons.lang3.ClassUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.commons.lang3.reflect.MethodUtils;

/** Shows an object's {@link Metric}s as read-only attributes, with the types of an MXBean's. */
final class AnnotatedBean implements DynamicMBean {
  private static final String MAP_TYPE = "java.util.Map<java.lang.String, java.lang.Long>";

  private final Object owner;
  private final Map<String, AccessibleObject> members = new TreeMap<>();

  AnnotatedBean(Object owner) {
    this.owner = owner;
    for (Field field : FieldUtils.getFieldsWithAnnotation(owner.getClass(), Metric.class)) {
      members.put(StringUtils.capitalize(field.getName()), field);
    }
    for (Method getter :
        MethodUtils.getMethodsWithAnnotation(owner.getClass(), Metric.class, true, true)) {
      members.put(getter.getName().replaceFirst("^(get|is)", ""), getter);
    }
    members.values().forEach(member -> member.setAccessible(true));
  }

  boolean isEmpty() {
    return members.isEmpty();
  }

  @Override
  public MBeanInfo getMBeanInfo() {
    MBeanAttributeInfo[] attributes =
        members.keySet().stream().map(this::describe).toArray(MBeanAttributeInfo[]::new);
    return new MBeanInfo(owner.getClass().getName(), "Metrics", attributes, null, null, null);
  }

  @Override
  public Object getAttribute(String name) throws AttributeNotFoundException {
    if (!members.containsKey(name)) {
      throw new AttributeNotFoundException(name);
    }
    return read(name);
  }

  @Override
  public AttributeList getAttributes(String[] names) {
    return new AttributeList(
        Stream.of(names)
            .filter(members::containsKey)
            .map(name -> new Attribute(name, read(name)))
            .toList());
  }

  @Override
  public void setAttribute(Attribute attribute) throws AttributeNotFoundException {
    throw new AttributeNotFoundException(attribute.getName() + " cannot be set");
  }

  @Override
  public AttributeList setAttributes(AttributeList attributes) {
    return new AttributeList();
  }

  @Override
  public Object invoke(String name, Object[] arguments, String[] types) throws ReflectionException {
    throw new ReflectionException(new NoSuchMethodException(name));
  }

  private MBeanAttributeInfo describe(String name) {
    Object value = read(name);
    OpenType<?> type =
        value instanceof TabularData table
            ? table.getTabularType()
            : Stream.of(SimpleType.LONG, SimpleType.INTEGER, SimpleType.DOUBLE, SimpleType.BOOLEAN)
                .filter(simple -> simple.isValue(value))
                .findAny()
                .orElseThrow(() -> new IllegalArgumentException(name + " is not a number"));
    Class<?> primitive = ClassUtils.wrapperToPrimitive(value.getClass());
    return new MBeanAttributeInfo(
        name,
        primitive == null ? type.getClassName() : primitive.getName(),
        name,
        /* isReadable= */ true,
        /* isWritable= */ false,
        /* isIs= */ value instanceof Boolean,
        new ImmutableDescriptor(Map.of(JMX.OPEN_TYPE_FIELD, type)));
  }

  private Object read(String name) {
    try {
      AccessibleObject member = Objects.requireNonNull(members.get(name));
      return open(
          member instanceof Method getter ? getter.invoke(owner) : ((Field) member).get(owner));
    } catch (ReflectiveOperationException | OpenDataException e) {
      throw new IllegalStateException("cannot read " + name, e);
    }
  }

  /** A JMX client may have none of our classes, so it gets only JMX's open types. */
  private static Object open(Object value) throws OpenDataException {
    if (value instanceof Supplier<?> supplier) {
      return open(supplier.get());
    } else if (value instanceof LongAdder || value instanceof AtomicLong) {
      return ((Number) value).longValue();
    } else if (value instanceof AtomicInteger number) {
      return number.get();
    }
    return value instanceof Map<?, ?> counts ? table(counts) : value;
  }

  private static TabularData table(Map<?, ?> counts) throws OpenDataException {
    String[] columns = {"key", "value"};
    OpenType<?>[] types = {SimpleType.STRING, SimpleType.LONG};
    CompositeType row = new CompositeType(MAP_TYPE, MAP_TYPE, columns, columns, types);
    TabularData table =
        new TabularDataSupport(new TabularType(MAP_TYPE, MAP_TYPE, row, new String[] {"key"}));
    for (Map.Entry<?, ?> count : counts.entrySet()) {
      table.put(
          new CompositeDataSupport(row, columns, new Object[] {count.getKey(), count.getValue()}));
    }
    return table;
  }
}
