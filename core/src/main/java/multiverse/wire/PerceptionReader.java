package multiverse.wire;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import multiverse.geometry.Motion;
import multiverse.geometry.Route;
import multiverse.geometry.Trajectory;
import multiverse.geometry.TrajectoryHolder;
import multiverse.protocol.Appearance;
import multiverse.protocol.Datum;
import multiverse.protocol.MobPath;
import multiverse.protocol.PropertyChange;
import org.jspecify.annotations.Nullable;

/**
 * Reads one connection's perception frames into entities. It is strict: a record that does not fit
 * what came before is a WireException. Not thread-safe.
 */
public final class PerceptionReader {
  /** Hears each record, the player's own entity included, after it is applied. */
  public interface Listener {
    void onEnter(Seen entity);

    void onChange(Seen entity);

    void onLeave(Seen entity);

    void onSettled();
  }

  /** Names the entities of a connection whose start was not read. Null passes the record over. */
  public interface Identifier {
    @Nullable Seen byMotion(int handle, Motion motion);

    /** Of the step, only the velocity means anything. */
    @Nullable Seen byStep(int handle, long elapsedMs, Motion step);
  }

  /** An entity in view. */
  public static final class Seen extends TrajectoryHolder {
    /** A copy, since a crowd's appearances do not fit the CPU's cache. */
    private final long oid;

    private Appearance appearance;

    /** For a listener that follows the entity, and would otherwise look it up at each change. */
    public @Nullable Object attachment;

    public Seen(Appearance appearance, Trajectory trajectory) {
      oid = appearance.getOid();
      this.appearance = appearance;
      follow(trajectory);
    }

    public long oid() {
      return oid;
    }

    /** With its public properties as they are now. */
    public Appearance appearance() {
      return appearance;
    }

    private void turnTo(Trajectory next) {
      follow(next);
    }
  }

  private static final int KIND_MASK = (1 << PerceptionRecords.KIND_BITS) - 1;
  private static final Motion AT_TIME_ZERO = new Motion(0, 0, 0, 0, 0, 0, 0, 0);

  private final Int2ObjectMap<Seen> byHandle = new Int2ObjectOpenHashMap<>();
  private final Listener listener;
  private final @Nullable Identifier identifier;

  /** It has only the player's properties. */
  private Appearance own = Appearance.getDefaultInstance();

  /** Made at the first change of properties, which many worlds never send. */
  private @Nullable Long2ObjectMap<Seen> byOid;

  public PerceptionReader(Listener listener) {
    this(listener, null);
  }

  /** With an identifier it may start at any frame, and an entity enters once it is identified. */
  public PerceptionReader(Listener listener, @Nullable Identifier identifier) {
    this.listener = listener;
    this.identifier = identifier;
  }

  public Collection<Seen> entities() {
    return Collections.unmodifiableCollection(byHandle.values());
  }

  /** The player's public and private properties. */
  public Map<String, Datum> ownProperties() {
    return own.getPropertiesMap();
  }

  public void apply(PropertyChange change) {
    if (change.getOid() == 0) {
      own = change(own.toBuilder(), change.getValuesMap()).build();
      return;
    }
    if (byOid == null) {
      byOid = new Long2ObjectOpenHashMap<>();
      for (Seen entity : byHandle.values()) {
        byOid.put(entity.oid(), entity);
      }
    }
    Seen entity = byOid.get(change.getOid());
    if (entity == null) {
      throw new WireException(
          "properties came for OID " + change.getOid() + ", which is not in view");
    }
    entity.appearance = change(entity.appearance.toBuilder(), change.getValuesMap()).build();
  }

  /** An empty value removes its property. */
  public static Appearance.Builder change(
      Appearance.Builder appearance, Map<String, Datum> values) {
    values.forEach(
        (name, value) -> {
          if (value.equals(Datum.getDefaultInstance())) {
            appearance.removeProperties(name);
          } else {
            appearance.putProperties(name, value);
          }
        });
    return appearance;
  }

  public void read(ByteBuf payload) {
    while (payload.isReadable()) {
      long tag = Varint.read(payload);
      int handle = (int) (tag >>> PerceptionRecords.KIND_BITS);
      int kind = (int) tag & KIND_MASK;
      if (identifier != null
          && kind != PerceptionRecords.ENTER
          && kind != PerceptionRecords.SETTLED
          && !byHandle.containsKey(handle)) {
        identify(identifier, payload, handle, kind);
        continue;
      }
      switch (kind) {
        case PerceptionRecords.ENTER -> enter(payload, handle);
        case PerceptionRecords.SETTLED -> listener.onSettled();
        case PerceptionRecords.LEAVE -> {
          Seen entity = seen(handle);
          byHandle.remove(handle);
          if (byOid != null) {
            byOid.remove(entity.oid(), entity);
          }
          listener.onLeave(entity);
        }
        default -> {
          Seen entity = seen(handle);
          entity.turnTo(
              kind == PerceptionRecords.STEP
                  ? readStep(payload, entity.trajectory())
                  : readTrajectory(payload, kind));
          listener.onChange(entity);
        }
      }
    }
  }

  /**
   * Reads past the records and keeps nothing. Returns true if one says that the view is complete.
   */
  public static boolean skip(ByteBuf payload) {
    // That record is a frame's last, so most frames need not be read.
    if (!payload.isReadable()
        || payload.getByte(payload.writerIndex() - 1) != PerceptionRecords.SETTLED) {
      payload.skipBytes(payload.readableBytes());
      return false;
    }
    boolean settled = false;
    while (payload.isReadable()) {
      int kind = (int) Varint.read(payload) & KIND_MASK;
      switch (kind) {
        case PerceptionRecords.ENTER -> {
          int length = (int) Varint.read(payload);
          require(payload, length).skipBytes(length);
        }
        case PerceptionRecords.SETTLED -> settled = true;
        case PerceptionRecords.LEAVE -> {}
        case PerceptionRecords.STEP -> readStep(payload, AT_TIME_ZERO);
        default -> readTrajectory(payload, kind);
      }
    }
    return settled;
  }

  private void enter(ByteBuf in, int handle) {
    Appearance appearance = readMessage(in, Appearance.parser());
    add(handle, new Seen(appearance, readTrajectory(in, (int) Varint.read(in) & KIND_MASK)));
  }

  private void identify(Identifier by, ByteBuf in, int handle, int kind) {
    Seen entity = null;
    if (kind == PerceptionRecords.STEP) {
      Motion step = readStep(in, AT_TIME_ZERO);
      entity = by.byStep(handle, step.startMs(), step);
    } else if (kind != PerceptionRecords.LEAVE
        && readTrajectory(in, kind) instanceof Motion motion) {
      entity = by.byMotion(handle, motion);
    }
    if (entity != null) {
      add(handle, entity);
    }
  }

  private void add(int handle, Seen entity) {
    if (byHandle.putIfAbsent(handle, entity) != null) {
      throw new WireException("handle " + handle + " entered twice");
    }
    if (byOid != null) {
      byOid.put(entity.oid(), entity);
    }
    listener.onEnter(entity);
  }

  private Seen seen(int handle) {
    Seen entity = byHandle.get(handle);
    if (entity == null) {
      throw new WireException("a record for handle " + handle + " came before its enter");
    }
    return entity;
  }

  private static Trajectory readTrajectory(ByteBuf in, int kind) {
    if (kind == PerceptionRecords.MOTION) {
      return new Motion(
          readInt(in),
          readInt(in),
          readInt(in),
          readInt(in),
          readInt(in),
          readInt(in),
          require(in, 2).readUnsignedShort(),
          Varint.readSigned(in));
    }
    if (kind != PerceptionRecords.PATH) {
      throw new WireException("unexpected perception record of kind " + kind);
    }
    try {
      return Route.fromWire(readMessage(in, MobPath.parser()));
    } catch (IllegalArgumentException e) {
      throw new WireException("malformed path: " + e.getMessage());
    }
  }

  private static Motion readStep(ByteBuf in, Trajectory previous) {
    if (!(previous instanceof Motion from)) {
      throw new WireException("a step followed a path");
    }
    int flags = require(in, 1).readByte();
    boolean offset = (flags & PerceptionRecords.STEP_OFFSET) != 0;
    boolean velocity = (flags & PerceptionRecords.STEP_VELOCITY) != 0;
    boolean vertical = (flags & PerceptionRecords.STEP_VERTICAL) != 0;
    Motion expected = from.restartedAt(from.startMs() + Varint.readSigned(in));
    int x = expected.xMm() + (offset ? readInt(in) : 0);
    int z = expected.zMm() + (offset ? readInt(in) : 0);
    int vx = velocity ? readInt(in) : 0;
    int vz = velocity ? readInt(in) : 0;
    int y = expected.yMm() + (vertical ? readInt(in) : 0);
    int vy = vertical ? readInt(in) : 0;
    int facing =
        (flags & PerceptionRecords.STEP_FACING) != 0
            ? require(in, 2).readUnsignedShort()
            : PerceptionRecords.impliedFacing(from, vx, vz);
    return new Motion(x, y, z, vx, vy, vz, facing, expected.startMs());
  }

  private static int readInt(ByteBuf in) {
    return (int) Varint.readSigned(in);
  }

  private static <M> M readMessage(ByteBuf in, Parser<M> parser) {
    int length = (int) Varint.read(in);
    try {
      return parser.parseFrom(ByteBufUtil.getBytes(require(in, length).readSlice(length)));
    } catch (InvalidProtocolBufferException e) {
      throw new WireException("malformed perception record: " + e.getMessage());
    }
  }

  private static ByteBuf require(ByteBuf in, int bytes) {
    if (bytes < 0 || !in.isReadable(bytes)) {
      throw new WireException("a perception record is cut short");
    }
    return in;
  }
}
