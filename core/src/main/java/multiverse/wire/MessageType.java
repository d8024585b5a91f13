package multiverse.wire;

import static java.util.stream.Collectors.joining;

import com.google.protobuf.DiscardUnknownFieldsParser;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import multiverse.protocol.FrameType;
import org.jspecify.annotations.Nullable;

/**
 * The values of FrameType in frames.proto, under short names for Java's switches. Each takes its
 * number and its message from there.
 */
public enum MessageType {
  CHAT,
  COMMAND,
  PROPERTY_CHANGE,
  MOVE,
  LOGIN_REQUEST,
  LOGIN_RESPONSE,
  EXTENSION,
  /** Packed by hand: see {@link PerceptionRecords}. */
  PERCEPTION,
  PING,
  PONG,
  GOODBYE,
  REFUSAL,
  CORRECTION,
  COMMAND_REPLY,
  LOGOUT,
  MAP_REQUEST,
  WORLD_MAP,
  TILE_REQUEST,
  MAP_TILE,
  FOOTPRINT_UPDATE,
  SPECTATE,
  OUTAGE,
  CENSUS_REQUEST,
  CENSUS,
  SPEED_LIMIT,
  AUDIENCE,
  TRANSFER,
  TRACE_PARENT,
  SIGN_IN,
  CHARACTER_LIST,
  CREATE_CHARACTER,
  DELETE_CHARACTER,
  SELECT_CHARACTER,
  RESUME,
  TICKET,
  FIGURES_REQUEST,
  FIGURES,
  OBSERVE,
  OVERVIEW,
  POPULATION,
  FIND_ENTITIES,
  FOUND_ENTITIES,
  AUTHENTICATE,
  WORLD_ACCESS,
  QUEUE_PLACE,
  CHALLENGE_REQUEST,
  CHALLENGE,
  SIGN_IN_OPTIONS_REQUEST,
  SIGN_IN_OPTIONS,
  REGISTER,
  CHANGE_PASSWORD,
  DELETE_ACCOUNT,
  ACCOUNT_CHANGED,
  SIGN_OUT_DELIVERY,
  SIGN_OUT_RECEIPT,
  SOCIAL_REQUEST,
  SOCIAL_REPLY,
  SOCIAL_EVENT;

  private static final String PREFIX = "FRAME_TYPE_";
  private static final Int2ObjectMap<MessageType> BY_NUMBER = new Int2ObjectOpenHashMap<>();
  private static final Map<Class<?>, MessageType> BY_CLASS = new HashMap<>();

  static {
    for (MessageType type : values()) {
      BY_NUMBER.put(type.number, type);
      if (type.prototype != null) {
        BY_CLASS.put(type.prototype.getClass(), type);
      }
    }
    for (var value : FrameType.getDescriptor().getValues()) {
      if (value.getNumber() != 0 && !BY_NUMBER.containsKey(value.getNumber())) {
        throw new IllegalStateException("MessageType lacks " + value.getName());
      }
    }
  }

  private final int number;

  @SuppressWarnings("ImmutableEnumChecker") // Protobuf messages are immutable.
  private final @Nullable MessageLite prototype;

  @SuppressWarnings("ImmutableEnumChecker") // So are their parsers.
  private final @Nullable Parser<? extends Message> parser;

  MessageType() {
    FrameType type = FrameType.valueOf(PREFIX + name());
    number = type.getNumber();
    prototype = type == FrameType.FRAME_TYPE_PERCEPTION ? null : prototypeNamed(name());
    // Kept, a client's unknown fields would ride the bus in the batch that others' input shares.
    parser =
        prototype == null
            ? null
            : DiscardUnknownFieldsParser.wrap(((Message) prototype).getParserForType());
  }

  private static MessageLite prototypeNamed(String constant) {
    String name =
        Arrays.stream(constant.split("_", -1))
            .map(word -> word.charAt(0) + word.substring(1).toLowerCase(Locale.ROOT))
            .collect(joining("", FrameType.class.getPackageName() + ".", ""));
    try {
      return (MessageLite) Class.forName(name).getMethod("getDefaultInstance").invoke(null);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(PREFIX + constant + " needs the message " + name, e);
    }
  }

  public int number() {
    return number;
  }

  /** Null for a number that this version does not know. */
  public static @Nullable MessageType withNumber(int number) {
    return BY_NUMBER.get(number);
  }

  public static MessageType of(MessageLite message) {
    MessageType type = BY_CLASS.get(message.getClass());
    if (type == null) {
      throw new IllegalArgumentException(message.getClass() + " has no frame type");
    }
    return type;
  }

  /** Parses a frame's payload, without consuming it. */
  public MessageLite parse(ByteBuf payload) {
    if (parser == null) {
      throw new WireException(this + " is not a Protobuf message");
    }
    try {
      return parser.parseFrom(ByteBufUtil.getBytes(payload));
    } catch (InvalidProtocolBufferException e) {
      throw new WireException("malformed " + this + ": " + e.getMessage());
    }
  }
}
