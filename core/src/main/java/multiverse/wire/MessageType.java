package multiverse.wire;

import com.google.protobuf.DiscardUnknownFieldsParser;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.MessageLite;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.HashMap;
import java.util.Map;
import multiverse.protocol.Audience;
import multiverse.protocol.Authenticate;
import multiverse.protocol.Census;
import multiverse.protocol.CensusRequest;
import multiverse.protocol.Challenge;
import multiverse.protocol.ChallengeRequest;
import multiverse.protocol.CharacterList;
import multiverse.protocol.Chat;
import multiverse.protocol.Command;
import multiverse.protocol.CommandReply;
import multiverse.protocol.Correction;
import multiverse.protocol.CreateCharacter;
import multiverse.protocol.DeleteCharacter;
import multiverse.protocol.Extension;
import multiverse.protocol.Figures;
import multiverse.protocol.FiguresRequest;
import multiverse.protocol.FindEntities;
import multiverse.protocol.FoundEntities;
import multiverse.protocol.Goodbye;
import multiverse.protocol.LoginRequest;
import multiverse.protocol.LoginResponse;
import multiverse.protocol.Logout;
import multiverse.protocol.MapRequest;
import multiverse.protocol.Move;
import multiverse.protocol.Observe;
import multiverse.protocol.Outage;
import multiverse.protocol.Overview;
import multiverse.protocol.Ping;
import multiverse.protocol.Pong;
import multiverse.protocol.Population;
import multiverse.protocol.PropertyChange;
import multiverse.protocol.QueuePlace;
import multiverse.protocol.Refusal;
import multiverse.protocol.Resume;
import multiverse.protocol.SelectCharacter;
import multiverse.protocol.SignIn;
import multiverse.protocol.SocialEvent;
import multiverse.protocol.SocialReply;
import multiverse.protocol.SocialRequest;
import multiverse.protocol.Spectate;
import multiverse.protocol.SpeedLimit;
import multiverse.protocol.Ticket;
import multiverse.protocol.TraceParent;
import multiverse.protocol.Transfer;
import multiverse.protocol.WorldAccess;
import multiverse.protocol.WorldMap;
import org.jspecify.annotations.Nullable;

/** Every frame type. Where Multiverse had the same message, the number is Multiverse's. */
public enum MessageType {
  CHAT(3, Chat.getDefaultInstance()),
  COMMAND(13, Command.getDefaultInstance()),
  PROPERTY_CHANGE(62, PropertyChange.getDefaultInstance()),
  MOVE(79, Move.getDefaultInstance()),
  LOGIN_REQUEST(80, LoginRequest.getDefaultInstance()),
  LOGIN_RESPONSE(81, LoginResponse.getDefaultInstance()),
  EXTENSION(83, Extension.getDefaultInstance()),
  /** Packed by hand: see {@link PerceptionRecords}. */
  PERCEPTION(100, null),
  PING(101, Ping.getDefaultInstance()),
  PONG(102, Pong.getDefaultInstance()),
  GOODBYE(103, Goodbye.getDefaultInstance()),
  REFUSAL(104, Refusal.getDefaultInstance()),
  CORRECTION(105, Correction.getDefaultInstance()),
  COMMAND_REPLY(106, CommandReply.getDefaultInstance()),
  LOGOUT(107, Logout.getDefaultInstance()),
  MAP_REQUEST(108, MapRequest.getDefaultInstance()),
  WORLD_MAP(109, WorldMap.getDefaultInstance()),
  SPECTATE(110, Spectate.getDefaultInstance()),
  OUTAGE(111, Outage.getDefaultInstance()),
  CENSUS_REQUEST(112, CensusRequest.getDefaultInstance()),
  CENSUS(113, Census.getDefaultInstance()),
  SPEED_LIMIT(114, SpeedLimit.getDefaultInstance()),
  AUDIENCE(115, Audience.getDefaultInstance()),
  TRANSFER(118, Transfer.getDefaultInstance()),
  TRACE_PARENT(119, TraceParent.getDefaultInstance()),
  SIGN_IN(120, SignIn.getDefaultInstance()),
  CHARACTER_LIST(121, CharacterList.getDefaultInstance()),
  CREATE_CHARACTER(122, CreateCharacter.getDefaultInstance()),
  DELETE_CHARACTER(123, DeleteCharacter.getDefaultInstance()),
  SELECT_CHARACTER(124, SelectCharacter.getDefaultInstance()),
  RESUME(125, Resume.getDefaultInstance()),
  TICKET(126, Ticket.getDefaultInstance()),
  FIGURES_REQUEST(127, FiguresRequest.getDefaultInstance()),
  FIGURES(128, Figures.getDefaultInstance()),
  AUTHENTICATE(140, Authenticate.getDefaultInstance()),
  WORLD_ACCESS(141, WorldAccess.getDefaultInstance()),
  QUEUE_PLACE(142, QueuePlace.getDefaultInstance()),
  CHALLENGE_REQUEST(143, ChallengeRequest.getDefaultInstance()),
  CHALLENGE(144, Challenge.getDefaultInstance()),
  OBSERVE(130, Observe.getDefaultInstance()),
  OVERVIEW(131, Overview.getDefaultInstance()),
  POPULATION(132, Population.getDefaultInstance()),
  FIND_ENTITIES(133, FindEntities.getDefaultInstance()),
  FOUND_ENTITIES(134, FoundEntities.getDefaultInstance()),
  SOCIAL_REQUEST(150, SocialRequest.getDefaultInstance()),
  SOCIAL_REPLY(151, SocialReply.getDefaultInstance()),
  SOCIAL_EVENT(152, SocialEvent.getDefaultInstance());

  private static final Int2ObjectMap<MessageType> BY_NUMBER = new Int2ObjectOpenHashMap<>();
  private static final Map<Class<?>, MessageType> BY_CLASS = new HashMap<>();

  static {
    for (MessageType type : values()) {
      BY_NUMBER.put(type.number, type);
      if (type.prototype != null) {
        BY_CLASS.put(type.prototype.getClass(), type);
      }
    }
  }

  private final int number;

  @SuppressWarnings("ImmutableEnumChecker") // Protobuf messages are immutable.
  private final @Nullable MessageLite prototype;

  MessageType(int number, @Nullable MessageLite prototype) {
    this.number = number;
    this.prototype = prototype;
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
    if (prototype == null) {
      throw new WireException(this + " is not a Protobuf message");
    }
    try {
      // Kept, a client's unknown fields would ride the bus in the batch that others' input shares.
      return DiscardUnknownFieldsParser.wrap(((Message) prototype).getParserForType())
          .parseFrom(ByteBufUtil.getBytes(payload));
    } catch (InvalidProtocolBufferException e) {
      throw new WireException("malformed " + this + ": " + e.getMessage());
    }
  }
}
