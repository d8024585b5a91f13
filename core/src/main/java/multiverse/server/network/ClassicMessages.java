package multiverse.server.network;

import com.google.protobuf.MessageLite;
import java.util.Map;
import java.util.Set;
import multiverse.geometry.Motion;
import multiverse.protocol.Chat;
import multiverse.protocol.Command;
import multiverse.protocol.Extension;
import multiverse.protocol.LoginResponse;
import multiverse.protocol.MobPath;
import multiverse.protocol.Move;
import multiverse.server.math.MVVector;
import multiverse.server.math.Point;
import multiverse.server.math.Quaternion;
import multiverse.wire.Data;
import multiverse.wire.PerceptionReader.Seen;
import org.jspecify.annotations.Nullable;

/** Multiverse's message layouts, for bots' scripts and for the server's classic ports. */
public final class ClassicMessages {
  public static final int CHAT = 3;
  public static final int OLD_LOGIN_RESPONSE = 4;
  public static final int APPEAR = 8;
  public static final int LEAVE = 10;
  public static final int COMMAND = 13;
  public static final int MOB_PATH = 73;
  public static final int MOTION = 79;
  public static final int LOGIN = 80;
  public static final int LOGIN_RESPONSE = 81;
  public static final int EXTENSION = 83;

  /** A bot that only counts bytes gets none of these. */
  public static final Set<Integer> PERCEIVED = Set.of(CHAT, APPEAR, LEAVE, MOB_PATH, MOTION);

  private static final String EXTENSION_TYPE = "ext_msg_subtype";

  private ClassicMessages() {}

  public static void write(LoginResponse response, MVByteBuffer out) {
    out.putLong(response.getWorldTimeMs())
        .putBoolean(response.getOk())
        .putString(response.getText())
        .putString("1.5 0, DirLocOrient");
  }

  public static void write(Motion motion, MVByteBuffer out) {
    out.putLong(motion.startMs())
        .putMVVector(MVVector.velocityOf(motion))
        .putPoint(Point.of(motion))
        .putQuaternion(Quaternion.ofYaw(motion.yawRadians()));
  }

  public static void write(Seen entity, long nowMs, MVByteBuffer out) {
    Motion motion = entity.trajectory().legAt(nowMs);
    out.putLong(entity.oid())
        .putString(entity.appearance().getName())
        .putPoint(Point.of(motion))
        .putQuaternion(Quaternion.ofYaw(motion.yawRadians()))
        .putMVVector(new MVVector(1, 1, 1))
        .putInt(entity.appearance().getKindValue())
        .putBoolean(false)
        .putMVVector(MVVector.velocityOf(motion))
        .putLong(motion.startMs());
  }

  public static void write(MobPath path, MVByteBuffer out) {
    int points = path.getPointsMmCount() / 3;
    out.putLong(path.getStartMs())
        .putString("linear")
        .putFloat(path.getSpeedMmPerS())
        .putString("T".repeat(points))
        .putInt(points);
    path.getPointsMmList().forEach(out::putInt);
  }

  public static void write(Extension extension, MVByteBuffer out) {
    Map<String, @Nullable Object> fields = Data.decodeFields(extension.getFieldsMap());
    fields.put(EXTENSION_TYPE, extension.getType());
    out.putByte((byte) 0).putPropertyMap(fields);
  }

  /**
   * Reads what follows the type of a player's message, as a Chat, Command, Move or Extension.
   * Throws IllegalArgumentException, or IndexOutOfBoundsException if it is cut short.
   */
  public static MessageLite read(int type, MVByteBuffer message) {
    switch (type) {
      case CHAT -> {
        message.getInt();
        return Chat.newBuilder().setText(message.getString()).build();
      }
      case COMMAND -> {
        message.getLong();
        return Command.newBuilder().setText(message.getString()).build();
      }
      case MOTION -> {
        long startMs = message.getLong();
        MVVector velocity = message.getMVVector();
        Motion motion = motion(message.getPoint(), velocity, message.getQuaternion(), startMs);
        return Move.newBuilder().setMotion(motion.toWire()).build();
      }
      case EXTENSION -> {
        long subject = (message.getByte() & 1) == 0 ? 0 : message.getLong();
        Map<String, @Nullable Object> fields = message.getPropertyMap();
        if (!(fields.remove(EXTENSION_TYPE) instanceof String name)) {
          throw new IllegalArgumentException(
              "an extension message needs the text " + EXTENSION_TYPE);
        }
        return Extension.newBuilder()
            .setType(name)
            .setSubject(subject)
            .putAllFields(Data.encodeFields(fields))
            .build();
      }
      default ->
          throw new IllegalArgumentException(
              "a player can send the types 3, 13, 79 and 83, but not " + type);
    }
  }

  public static Motion motion(Point at, MVVector velocity, Quaternion orientation, long startMs) {
    double yaw = orientation.yawRadians();
    return new Motion(
        at.getX(),
        at.getY(),
        at.getZ(),
        Math.round(velocity.getX()),
        Math.round(velocity.getY()),
        Math.round(velocity.getZ()),
        Motion.facingAlong(Math.sin(yaw), Math.cos(yaw)),
        startMs);
  }
}
