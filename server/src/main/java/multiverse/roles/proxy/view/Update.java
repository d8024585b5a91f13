package multiverse.roles.proxy.view;

import java.util.Set;

/** A property change or an event of one entity, as a frame. */
final class Update {
  final long version;
  final long oid;
  final byte[] frame;

  /** The properties that it changes. An event has none. */
  final Set<String> names;

  /** When an event was published. */
  final long publishedMs;

  /** The version at which its entity last changed blocks or was teleported. */
  long filedVersion;

  /** A later change has made it pointless. */
  boolean replaced;

  Update(long version, ReplicatedEntity entity, byte[] frame, Set<String> names, long publishedMs) {
    this.version = version;
    this.frame = frame;
    this.names = names;
    this.publishedMs = publishedMs;
    oid = entity.appearance.getOid();
    filedVersion = entity.filedVersion;
  }

  boolean isEvent() {
    return names.isEmpty();
  }
}
