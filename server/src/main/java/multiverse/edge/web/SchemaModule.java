package multiverse.edge.web;

import static java.util.stream.Collectors.joining;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.GenericDescriptor;
import com.google.protobuf.Message;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import multiverse.protocol.MobPath;
import multiverse.wire.Frames;
import multiverse.wire.MessageType;

/**
 * Run by the build. Writes the browser client's schema.js from the compiled .proto files: a table
 * for its codec, and JSDoc types by which tsc checks every use of a message.
 */
public final class SchemaModule {
  /** A field's type as the codec names it, and as JSDoc does. */
  private record FieldType(String codec, String jsDoc) {}

  private final Map<String, Descriptor> messages = new TreeMap<>();
  private final Map<String, EnumDescriptor> enums = new TreeMap<>();
  private final StringBuilder out =
      new StringBuilder("// Written by the build from the .proto files.\n\n");

  private SchemaModule() {}

  public static void main(String[] arguments) throws IOException {
    Path file = Path.of(arguments[0]);
    Files.createDirectories(file.getParent());
    Files.writeString(file, new SchemaModule().write());
  }

  private String write() {
    List<String> numbers =
        new ArrayList<>(List.of("Perception: " + MessageType.PERCEPTION.number()));
    List<String> frames = new ArrayList<>();
    collect(MobPath.getDescriptor());
    for (MessageType type : MessageType.values()) {
      if (type != MessageType.PERCEPTION) {
        Descriptor message = ((Message) type.parse(Unpooled.EMPTY_BUFFER)).getDescriptorForType();
        collect(message);
        numbers.add(name(message) + ": " + type.number());
        frames.add(name(message) + ": " + name(message));
      }
    }
    typedef(
        "Field",
        "{tag: number, name: string, type: string, repeated: boolean, map: boolean, optional: boolean}");
    typedef("Frames", "{" + String.join(", ", frames) + "}");
    enums.forEach(
        (name, type) ->
            typedef(
                name,
                type.getValues().stream()
                    .map(value -> "'" + value.getName() + "'")
                    .collect(joining(" | "))));
    messages.forEach(
        (name, type) ->
            typedef(
                name,
                type.getFields().stream()
                    .map(SchemaModule::property)
                    .collect(joining(", ", "{", "}"))));
    out.append("\nexport const PROTOCOL_VERSION = " + Frames.PROTOCOL_VERSION + ";\n");
    table("FRAME_NUMBERS", "number", numbers);
    table(
        "ENUMS",
        "Record<number, string>",
        enums.values().stream().map(SchemaModule::enumRow).toList());
    table("MESSAGES", "Field[]", messages.values().stream().map(SchemaModule::messageRow).toList());
    return out.toString();
  }

  private void collect(Descriptor message) {
    if (messages.put(name(message), message) != null) {
      return;
    }
    for (FieldDescriptor field : message.getFields()) {
      if (field.getType() == FieldDescriptor.Type.MESSAGE) {
        collect(field.getMessageType());
      } else if (field.getType() == FieldDescriptor.Type.ENUM) {
        enums.put(name(field.getEnumType()), field.getEnumType());
      }
    }
  }

  private void typedef(String name, String type) {
    out.append("/** @typedef {%s} %s */\n".formatted(type, name));
  }

  private void table(String name, String valueType, List<String> rows) {
    out.append(
        "\n/** @type {Record<string, %s>} */\nexport const %s = {\n  %s,\n};\n"
            .formatted(valueType, name, String.join(",\n  ", rows)));
  }

  private static String enumRow(EnumDescriptor type) {
    return type.getValues().stream()
        .map(value -> value.getNumber() + ": '" + value.getName() + "'")
        .collect(joining(", ", name(type) + ": {", "}"));
  }

  private static String messageRow(Descriptor type) {
    return type.getFields().stream()
        .map(
            field ->
                "\n    {tag: %s, name: '%s', type: '%s', repeated: %s, map: %s, optional: %s},"
                    .formatted(
                        field.getNumber(),
                        field.getJsonName(),
                        typeOf(field).codec(),
                        field.isRepeated(),
                        field.isMapField(),
                        field.hasPresence()))
        .collect(joining("", name(type) + ": [", "\n  ]"));
  }

  private static String property(FieldDescriptor field) {
    if (field.isMapField()) {
      return field.getMessageType().getFields().stream()
          .map(part -> typeOf(part).jsDoc())
          .collect(joining(", ", field.getJsonName() + ": Map<", ">"));
    }

    return field.getJsonName()
        + (field.hasPresence() ? "?: " : ": ")
        + typeOf(field).jsDoc()
        + (field.isRepeated() ? "[]" : "");
  }

  private static FieldType typeOf(FieldDescriptor field) {
    // Times fit JavaScript's numbers and are computed with; OIDs and counters need all 64 bits.
    boolean time = field.getName().endsWith("_ms");
    return switch (field.getType()) {
      case BOOL -> new FieldType("bool", "boolean");
      case STRING -> new FieldType("string", "string");
      case BYTES -> new FieldType("bytes", "Uint8Array");
      case DOUBLE -> new FieldType("double", "number");
      case FLOAT -> new FieldType("float", "number");
      case INT32 -> new FieldType("int", "number");
      case UINT32 -> new FieldType("uint", "number");
      case SINT32 -> new FieldType("sint", "number");
      case INT64 -> time ? new FieldType("int", "number") : new FieldType("bigint", "bigint");
      case UINT64 -> time ? new FieldType("uint", "number") : new FieldType("biguint", "bigint");
      case SINT64 -> time ? new FieldType("sint", "number") : new FieldType("bigsint", "bigint");
      case ENUM -> new FieldType(name(field.getEnumType()), name(field.getEnumType()));
      case MESSAGE -> new FieldType(name(field.getMessageType()), name(field.getMessageType()));
      default ->
          throw new IllegalArgumentException(
              field.getFullName() + ": the browser's codec.js has no " + field.getType());
    };
  }

  /** Such as WorldMapMarker for multiverse.WorldMap.Marker. */
  private static String name(GenericDescriptor type) {
    return type.getFullName().substring(type.getFile().getPackage().length()).replace(".", "");
  }
}
