package multiverse.simpleclient.checker;

import io.netty.buffer.ByteBuf;
import it.unimi.dsi.fastutil.ints.Int2LongMap;
import it.unimi.dsi.fastutil.ints.Int2LongOpenHashMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.HashMap;
import java.util.Map;
import multiverse.geometry.Motion;
import multiverse.protocol.Appearance;
import multiverse.protocol.Datum;
import multiverse.protocol.EntityKind;
import multiverse.protocol.PropertyChange;
import multiverse.simpleclient.bot.BotListener;
import multiverse.simpleclient.bot.FrameTap;
import multiverse.wire.MessageType;
import multiverse.wire.PerceptionReader;
import multiverse.wire.PerceptionReader.Seen;
import org.jspecify.annotations.Nullable;

/**
 * The view of a bot that only counted bytes until now. It holds those who enter from here on, and
 * the bots that were in view already as soon as their moves give them away. Asking the server for a
 * fresh view would add to the load, and tell the server who is checking.
 */
final class PartialView
    implements FrameTap, PerceptionReader.Listener, PerceptionReader.Identifier {
  private final long self;
  private final Signatures signatures;
  private final BotListener listener;
  private final PerceptionReader reader = new PerceptionReader(this, this);
  private final LongSet known = new LongOpenHashSet();
  private final Int2ObjectMap<Signatures.Sequence> unknownByHandle = new Int2ObjectOpenHashMap<>();

  /** The latest velocity of each entity that has moved without being recognized. */
  private final Int2LongMap unknownVelocities = new Int2LongOpenHashMap();

  /** How many of them have each velocity. */
  private final Long2IntOpenHashMap velocityCounts = new Long2IntOpenHashMap();

  /** Changes that came before their entity was known. They may be newer than its own bot's. */
  private final Long2ObjectMap<Map<String, Datum>> earlyProperties = new Long2ObjectOpenHashMap<>();

  PartialView(long self, Signatures signatures, BotListener listener) {
    this.self = self;
    this.signatures = signatures;
    this.listener = listener;
  }

  /**
   * True if an unrecognized entity moves as a bot did at that step or a later one. Steps may arrive
   * merged or with another date, which spoils their signature but keeps the velocity.
   */
  boolean mayHoldUnrecognized(Step first) {
    for (Step step = first; step != null; step = step.next) {
      Motion motion = step.motion;
      if (motion != null && velocityCounts.containsKey(velocityOf(motion))) {
        return true;
      }
    }
    return false;
  }

  @Override
  public void onFrame(MessageType type, ByteBuf payload) {
    if (type == MessageType.PERCEPTION) {
      reader.read(payload);
    } else if (type == MessageType.CHAT || type == MessageType.EXTENSION) {
      listener.onMessage(type.parse(payload));
    } else if (type.parse(payload) instanceof PropertyChange change) {
      if (known.contains(change.getOid())) {
        reader.apply(change);
        listener.onMessage(change);
      } else {
        earlyProperties
            .computeIfAbsent(change.getOid(), unused -> new HashMap<>())
            .putAll(change.getValuesMap());
      }
    }
  }

  @Override
  public @Nullable Seen byMotion(int handle, Motion motion) {
    return noted(handle, motion, recognize(Signatures.of(motion)));
  }

  @Override
  public @Nullable Seen byStep(int handle, long elapsedMs, Motion step) {
    long signature =
        unknownByHandle
            .computeIfAbsent(handle, unused -> new Signatures.Sequence())
            .add(elapsedMs, step);
    return noted(handle, step, recognize(signature));
  }

  @Override
  public void onEnter(Seen entity) {
    known.add(entity.oid());
    earlyProperties.remove(entity.oid());
    if (entity.oid() != self) {
      listener.onEnter(entity);
    }
  }

  @Override
  public void onChange(Seen entity) {
    if (entity.oid() != self) {
      listener.onChange(entity);
    }
  }

  @Override
  public void onLeave(Seen entity) {
    known.remove(entity.oid());
    listener.onLeave(entity);
  }

  @Override
  public void onSettled() {
    listener.onSettled();
  }

  private @Nullable Seen noted(int handle, Motion motion, @Nullable Seen recognized) {
    if (unknownVelocities.containsKey(handle)) {
      long former = unknownVelocities.remove(handle);
      if (velocityCounts.addTo(former, -1) == 1) {
        velocityCounts.remove(former);
      }
    }
    if (recognized == null) {
      unknownVelocities.put(handle, velocityOf(motion));
      velocityCounts.addTo(velocityOf(motion), 1);
    }
    return recognized;
  }

  private static long velocityOf(Motion motion) {
    return ((long) motion.vxMmPerS() << Integer.SIZE) | Integer.toUnsignedLong(motion.vzMmPerS());
  }

  private @Nullable Seen recognize(long signature) {
    Signatures.Signed signed = signatures.find(signature);
    if (signed == null || known.contains(signed.track().oid)) {
      return null;
    }
    Map<String, Datum> own = signed.track().properties().values;
    Motion motion = signed.step().motion;
    if (own == null || motion == null) {
      return null;
    }
    Appearance.Builder appearance =
        Appearance.newBuilder().setOid(signed.track().oid).setKind(EntityKind.PLAYER);
    PerceptionReader.change(appearance, own);
    PerceptionReader.change(appearance, earlyProperties.getOrDefault(signed.track().oid, Map.of()));
    return new Seen(appearance.build(), motion);
  }
}
