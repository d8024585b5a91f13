package multiverse.tests.simpleclient.checker;

import com.google.protobuf.MessageLite;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import multiverse.geometry.Trajectory;
import multiverse.protocol.Appearance;
import multiverse.protocol.LoginResponse;
import multiverse.protocol.PropertyChange;
import multiverse.wire.Frames;
import multiverse.wire.MessageType;
import multiverse.wire.PerceptionReader;
import multiverse.wire.PerceptionReader.Seen;
import multiverse.wire.PerceptionRecords;

/**
 * Decodes what a proxy sends to one bot, and encodes it afresh. As it is, it does no harm. A
 * subclass's harm always makes a well-formed stream, so that only the checks can notice it.
 */
class Saboteur implements PerceptionReader.Listener {
  private record Shown(int handle, Trajectory trajectory) {}

  Relay relay;
  Channel client;

  /** The bot's own entity, once it has entered. */
  Seen self;

  private final PerceptionReader reader = new PerceptionReader(this);
  private final Map<Long, Shown> shown = new HashMap<>();
  private long selfOid;
  private int lastHandle;

  final void join(Relay owner, Channel channel) {
    relay = owner;
    client = channel;
  }

  // What a sabotage overrides. These are called only while the relay is armed.

  void enter(Seen entity) {
    show(entity.appearance(), entity.trajectory());
  }

  void move(Seen entity) {
    showMove(entity.oid(), entity.trajectory());
  }

  void leave(Seen entity) {
    hide(entity.oid());
  }

  void pass(MessageLite message) {
    send(message);
  }

  // What it works with.

  final boolean is(String name) {
    return self != null && isCalled(self, name);
  }

  static boolean isCalled(Seen entity, String name) {
    return entity.appearance().getName().startsWith(name);
  }

  final boolean shows(long oid) {
    return shown.containsKey(oid);
  }

  final void show(Appearance appearance, Trajectory trajectory) {
    hide(appearance.getOid());
    int handle = ++lastHandle;
    shown.put(appearance.getOid(), new Shown(handle, trajectory));
    perceive(
        out -> {
          PerceptionRecords.writeEnter(out, handle, appearance);
          PerceptionRecords.writeTrajectory(out, handle, trajectory);
        });
  }

  final void showMove(long oid, Trajectory next) {
    Shown before = shown.get(oid);
    if (before != null) {
      shown.put(oid, new Shown(before.handle, next));
      perceive(out -> PerceptionRecords.writeChange(out, before.handle, before.trajectory, next));
    }
  }

  final void hide(long oid) {
    Shown before = shown.remove(oid);
    if (before != null) {
      perceive(out -> PerceptionRecords.writeLeave(out, before.handle));
    }
  }

  /** Leaves the entity in the bot's view for good. */
  final void forget(long oid) {
    shown.remove(oid);
  }

  final void send(MessageLite message) {
    if (!(message instanceof PropertyChange change)
        || change.getOid() == 0
        || shows(change.getOid())) {
      write(Unpooled.wrappedBuffer(Frames.toBytes(message)));
    }
  }

  final void after(long delayMs, Runnable task) {
    var unused = client.eventLoop().schedule(task, delayMs, TimeUnit.MILLISECONDS);
  }

  void write(ByteBuf frame) {
    client.writeAndFlush(frame, client.voidPromise());
  }

  final void onFrame(int typeNumber, ByteBuf payload, int frameBytes) {
    MessageType type = MessageType.withNumber(typeNumber);
    if (type == MessageType.PERCEPTION) {
      reader.read(payload);
      return;
    }
    MessageLite message = type.parse(payload);
    if (message instanceof LoginResponse welcome) {
      selfOid = welcome.getSelf().getOid();
    }
    if (relay.armed) {
      pass(message);
    } else {
      send(message);
    }
  }

  @Override
  public final void onEnter(Seen entity) {
    self = entity.oid() == selfOid ? entity : self;
    if (harms(entity)) {
      enter(entity);
    } else {
      show(entity.appearance(), entity.trajectory());
    }
  }

  @Override
  public final void onChange(Seen entity) {
    if (harms(entity)) {
      move(entity);
    } else {
      showMove(entity.oid(), entity.trajectory());
    }
  }

  @Override
  public final void onLeave(Seen entity) {
    if (harms(entity)) {
      leave(entity);
    } else {
      hide(entity.oid());
    }
  }

  @Override
  public final void onSettled() {
    perceive(PerceptionRecords::writeSettled);
  }

  private boolean harms(Seen entity) {
    return relay.armed && entity.oid() != selfOid;
  }

  private void perceive(Consumer<ByteBuf> record) {
    ByteBuf records = Unpooled.buffer();
    record.accept(records);
    ByteBuf frame = Unpooled.buffer();
    Frames.writeHeader(frame, MessageType.PERCEPTION, records.readableBytes());
    write(frame.writeBytes(records));
  }
}
