package multiverse.simpleclient;

import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import multiverse.geometry.Motion;
import multiverse.protocol.Extension;
import multiverse.protocol.LoginResponse;
import multiverse.protocol.MobPath;
import multiverse.server.math.MVVector;
import multiverse.server.math.Point;
import multiverse.server.math.Quaternion;
import multiverse.server.network.MVByteBuffer;
import multiverse.simpleclient.bot.Bot;
import multiverse.wire.Data;
import multiverse.wire.PerceptionReader.Seen;
import org.jspecify.annotations.Nullable;

/** Multiverse's message layouts, which exist only between a bot and its script. */
final class ClassicMessages {
  static final int CHAT = 3;
  static final int OLD_LOGIN_RESPONSE = 4;
  static final int APPEAR = 8;
  static final int LEAVE = 10;
  static final int COMMAND = 13;
  static final int MOB_PATH = 73;
  static final int MOTION = 79;
  static final int LOGIN_RESPONSE = 81;
  static final int EXTENSION = 83;

  /** A bot that only counts bytes gets none of these. */
  static final Set<Integer> PERCEIVED = Set.of(CHAT, APPEAR, LEAVE, MOB_PATH, MOTION);

  private static final String EXTENSION_TYPE = "ext_msg_subtype";

  private ClassicMessages() {}

  static void write(LoginResponse response, MVByteBuffer out) {
    out.putLong(response.getWorldTimeMs())
        .putBoolean(response.getOk())
        .putString(response.getText())
        .putString(String.valueOf(response.getProtocolVersion()));
  }

  static void write(Motion motion, MVByteBuffer out) {
    out.putLong(motion.startMs())
        .putMVVector(MVVector.velocityOf(motion))
        .putPoint(Point.of(motion))
        .putQuaternion(Quaternion.ofYaw(motion.yawRadians()));
  }

  static void write(Seen entity, long nowMs, MVByteBuffer out) {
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

  static void write(MobPath path, MVByteBuffer out) {
    int points = path.getPointsMmCount() / 3;
    out.putLong(path.getStartMs())
        .putString("linear")
        .putFloat(path.getSpeedMmPerS())
        .putString("T".repeat(points))
        .putInt(points);
    path.getPointsMmList().forEach(out::putInt);
  }

  static void write(Extension extension, MVByteBuffer out) {
    Map<String, @Nullable Object> fields = Data.decodeFields(extension.getFieldsMap());
    fields.put(EXTENSION_TYPE, extension.getType());
    out.putByte((byte) 0).putPropertyMap(fields);
  }

  /** What a script's message asks of its bot. Throws IllegalArgumentException. */
  static Consumer<Bot> read(MVByteBuffer message) {
    message.rewind().getLong();
    int type = message.getInt();
    switch (type) {
      case CHAT -> {
        message.getInt();
        String text = message.getString();
        return bot -> bot.say(text);
      }
      case COMMAND -> {
        message.getLong();
        String text = message.getString();
        return bot -> bot.command(text);
      }
      case MOTION -> {
        message.getLong();
        MVVector velocity = message.getMVVector();
        Motion motion = motion(message.getPoint(), velocity, message.getQuaternion(), 0);
        return bot -> bot.move(motion.withStart(bot.motionTimeMs()));
      }
      case EXTENSION -> {
        long subject = (message.getByte() & 1) == 0 ? 0 : message.getLong();
        Map<String, @Nullable Object> fields = message.getPropertyMap();
        if (!(fields.remove(EXTENSION_TYPE) instanceof String name)) {
          throw new IllegalArgumentException(
              "an extension message needs the text " + EXTENSION_TYPE);
        }
        Extension extension =
            Extension.newBuilder()
                .setType(name)
                .setSubject(subject)
                .putAllFields(Data.encodeFields(fields))
                .build();
        return bot -> bot.send(extension);
      }
      default ->
          throw new IllegalArgumentException(
              "a script can send the types 3, 13, 79 and 83, but not " + type);
    }
  }

  static Motion motion(Point at, MVVector velocity, Quaternion orientation, long startMs) {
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
