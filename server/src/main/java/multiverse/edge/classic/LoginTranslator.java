package multiverse.edge.classic;

import com.google.common.primitives.Longs;
import com.google.protobuf.MessageLite;
import io.netty.buffer.ByteBuf;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import multiverse.protocol.CharacterList;
import multiverse.protocol.CharacterSummary;
import multiverse.protocol.CreateCharacter;
import multiverse.protocol.DeleteCharacter;
import multiverse.protocol.Goodbye;
import multiverse.protocol.Refusal;
import multiverse.protocol.SelectCharacter;
import multiverse.protocol.SignIn;
import multiverse.protocol.Ticket;
import multiverse.server.network.MVByteBuffer;
import multiverse.wire.Frames;
import multiverse.wire.MessageType;

/** The login connection, where each request has one answer, with a code of its own. */
final class LoginTranslator implements Translator {
  private static final int LIST = 7;
  private static final int LIST_ANSWER = 2;
  private static final int CREATE = 5;
  private static final int CREATE_ANSWER = 6;
  private static final int SELECT = 8;
  private static final int SELECT_ANSWER = 9;
  private static final int DELETE = 3;
  private static final int DELETE_ANSWER = 4;

  private static final String ID = "characterId";
  private static final String NAME = "characterName";
  private static final String STATUS = "status";
  private static final String ERROR = "errorMessage";
  private static final String LOGIN_HOST = ":same";

  private final String botKey;
  private final boolean onLoopback;
  private final Outbox outbox;
  private int answerCode = LIST_ANSWER;
  private long accountId;

  LoginTranslator(String botKey, boolean onLoopback, Outbox outbox) {
    this.outbox = outbox;
    this.botKey = botKey;
    this.onLoopback = onLoopback;
  }

  @Override
  public MessageLite fromClient(MVByteBuffer frame) {
    int code = frame.getInt();
    switch (code) {
      case LIST -> {
        answerCode = LIST_ANSWER;
        frame.getString();
        if (frame.getInt() != Integer.BYTES) {
          throw new IllegalArgumentException("the account must be 4 bytes");
        }
        // Unsigned, since negative ids are the password accounts'.
        accountId = Integer.toUnsignedLong(~frame.getInt());
        return SignIn.newBuilder()
            .setProtocolVersion(Frames.PROTOCOL_VERSION)
            .setAccountId(accountId)
            .setBotKey(botKey)
            .build();
      }
      case CREATE -> {
        answerCode = CREATE_ANSWER;
        Map<String, String> properties = readTextMap(frame);
        String name = Objects.requireNonNullElse(properties.remove(NAME), "classic" + accountId);
        return CreateCharacter.newBuilder().setName(name).putAllProperties(properties).build();
      }
      case SELECT -> {
        answerCode = SELECT_ANSWER;
        return SelectCharacter.newBuilder().setOid(readCharacterId(frame)).build();
      }
      case DELETE -> {
        answerCode = DELETE_ANSWER;
        return DeleteCharacter.newBuilder().setOid(readCharacterId(frame)).build();
      }
      default ->
          throw new IllegalArgumentException(
              "login takes the codes 7, 5, 8 and 3, but not " + code);
    }
  }

  @Override
  public void fromServer(MessageType type, ByteBuf payload) {
    MessageLite answer = type.parse(payload);
    outbox.add(frame -> write(answer, frame.putInt(answerCode)));
  }

  private void write(MessageLite answer, MVByteBuffer out) {
    if (answer instanceof Refusal refusal) {
      writeFailure(refusal.getText(), out);
    } else if (answer instanceof Goodbye goodbye) {
      writeFailure(goodbye.getText(), out);
    } else if (answer instanceof Ticket ticket) {
      writeTicket(ticket, out);
    } else if (answer instanceof CharacterList list) {
      switch (answerCode) {
        case LIST_ANSWER -> writeList(list, "", out);
        case CREATE_ANSWER -> {
          Map<String, Object> created = describe(list.getCharacters(list.getCharactersCount() - 1));
          created.put(STATUS, true);
          writeTextMap(created, out);
        }
        default -> writeTextMap(Map.of(STATUS, true), out);
      }
    }
  }

  private void writeFailure(String cause, MVByteBuffer out) {
    switch (answerCode) {
      case LIST_ANSWER -> writeList(CharacterList.getDefaultInstance(), cause, out);
      case SELECT_ANSWER -> out.putPropertyMap(Map.of(ERROR, cause));
      default -> writeTextMap(Map.of(STATUS, false, ERROR, cause), out);
    }
  }

  private void writeTicket(Ticket ticket, MVByteBuffer out) {
    if (ticket.getProxyClassicPort() == 0) {
      writeFailure(
          ticket.getProxyName() + " was started without " + ClassicSettings.LOGIN_PORT.key(), out);
      return;
    }
    // A proxy names the address of its native port, which a port on loopback does not share.
    String host =
        onLoopback || ticket.getProxyHost().isEmpty() ? LOGIN_HOST : ticket.getProxyHost();
    out.putPropertyMap(
        Map.of(
            "token",
            ticket.getSecret().toByteArray(),
            "proxyHostname",
            host,
            "proxyPort",
            ticket.getProxyClassicPort()));
  }

  private static void writeList(CharacterList list, String error, MVByteBuffer out) {
    out.putString("1.5").putString("").putString(error).putInt(list.getCharactersCount());
    list.getCharactersList().forEach(character -> writeTextMap(describe(character), out));
  }

  private static Map<String, Object> describe(CharacterSummary character) {
    Map<String, Object> fields = new HashMap<>(character.getPropertiesMap());
    fields.put(ID, character.getOid());
    fields.put(NAME, character.getName());
    return fields;
  }

  private static void writeTextMap(Map<String, Object> fields, MVByteBuffer out) {
    out.putInt(fields.size());
    fields.forEach(
        (key, value) ->
            out.putString(key)
                .putString(value instanceof Long ? "L" : value instanceof Boolean ? "B" : "S")
                .putString(value.toString()));
  }

  /** Every value is written as text, so its type is passed over. */
  private static Map<String, String> readTextMap(MVByteBuffer in) {
    Map<String, String> fields = new HashMap<>();
    for (int left = in.getInt(); left > 0; left--) {
      String key = in.getString();
      in.getString();
      fields.put(key, in.getString());
    }
    return fields;
  }

  private static long readCharacterId(MVByteBuffer in) {
    Long oid = Longs.tryParse(readTextMap(in).getOrDefault(ID, ""));
    if (oid == null) {
      throw new IllegalArgumentException(ID + " must be a number");
    }
    return oid;
  }
}
