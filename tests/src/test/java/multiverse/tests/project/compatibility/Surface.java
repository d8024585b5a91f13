package multiverse.tests.project.compatibility;

import static com.tngtech.archunit.core.domain.JavaModifier.PUBLIC;
import static com.tngtech.archunit.core.domain.JavaModifier.SYNTHETIC;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaField;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.netty.buffer.Unpooled;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import multiverse.app.process.ProcessSettings;
import multiverse.metrics.Metric;
import multiverse.wire.MessageType;
import org.apache.commons.lang3.StringUtils;
import picocli.CommandLine.Option;

/** A line for each name and number that a manual could show. A release keeps those that it does. */
final class Surface {
  private static final String LIBRARY_PACKAGES =
      "multiverse\\.(geometry|server\\.\\w+|simpleclient(\\.(bot|shop|social|transport|walk))?)";

  /** The releases know a bean by its name in JMX, which is not always that of its class. */
  private static final Map<String, String> BEAN_NAMES =
      Map.of(
          "Broker",
          "Bus",
          "MetricsServer",
          "Metrics",
          "OverviewFeed",
          "Overview",
          "RequestWatch",
          "Requests",
          "Shop",
          "Inventory",
          "SqlStore",
          "Store");

  private final SortedSet<String> lines = new TreeSet<>();
  private final Set<Descriptor> described = new HashSet<>();

  static SortedSet<String> today() {
    Surface surface = new Surface();
    ProcessSettings.ALL.forEach(setting -> surface.lines.add("setting " + setting.key()));
    for (MessageType type : MessageType.values()) {
      surface.addFrame(type);
    }
    new ClassFileImporter()
        .withImportOption(new ImportOption.DoNotIncludeTests())
        .withImportOption(
            location -> !location.matches(Pattern.compile(".*/(protocol|messages)/.*")))
        .importPackages("multiverse")
        .forEach(surface::addClass);
    return surface.lines;
  }

  private void addFrame(MessageType type) {
    lines.add("frame " + type.number() + " " + type);
    if (type != MessageType.PERCEPTION) {
      addMessage(((Message) type.parse(Unpooled.EMPTY_BUFFER)).getDescriptorForType());
    }
  }

  private void addMessage(Descriptor message) {
    if (!described.add(message)) {
      return;
    }
    for (FieldDescriptor field : message.getFields()) {
      String type = field.getType().toString();
      if (field.getType() == FieldDescriptor.Type.MESSAGE) {
        type = field.getMessageType().getName();
        addMessage(field.getMessageType());
      } else if (field.getType() == FieldDescriptor.Type.ENUM) {
        type = field.getEnumType().getName();
        field
            .getEnumType()
            .getValues()
            .forEach(value -> lines.add("value " + value.getFullName() + " " + value.getNumber()));
      }
      lines.add(
          "field %s %d %s%s"
              .formatted(
                  field.getFullName(), field.getNumber(), type, field.isRepeated() ? "[]" : ""));
    }
  }

  private void addClass(JavaClass type) {
    boolean isApi = type.getPackageName().matches(LIBRARY_PACKAGES) && isPublic(type);
    String command =
        type.getPackageName().startsWith("multiverse.simpleclient") ? "bots" : "server";
    for (JavaMember member : type.getMembers()) {
      for (String flag :
          member.tryGetAnnotationOfType(Option.class).map(Option::names).orElse(new String[0])) {
        lines.add("flag " + command + " " + flag);
      }
      if (type.getSimpleName().endsWith("MXBean")) {
        lines.add("jmx " + type.getSimpleName() + "." + member.getName());
      } else if (member.isAnnotatedWith(Metric.class)) {
        lines.add("jmx " + beanName(type) + "MXBean." + getterName(member));
      } else if (isApi
          && member.getModifiers().contains(PUBLIC)
          && !member.getModifiers().contains(SYNTHETIC)) {
        lines.add("java " + type.getName() + "." + member.getName() + " " + member.getDescriptor());
      }
    }
  }

  private static String beanName(JavaClass type) {
    String name = type.getSimpleName();
    return BEAN_NAMES.getOrDefault(name, name.replaceFirst("Metrics$", ""));
  }

  private static String getterName(JavaMember member) {
    return member instanceof JavaField
        ? "get" + StringUtils.capitalize(member.getName())
        : member.getName();
  }

  private static boolean isPublic(JavaClass type) {
    return type.getModifiers().contains(PUBLIC)
        && type.getEnclosingClass().map(Surface::isPublic).orElse(true);
  }
}
